// What the parts of gezi._native share. That module only carries bytes to and from C; the
// interface that users see is the Python around it.
#pragma once

#include <gezi/gezi.h>
#include <nanobind/nanobind.h>

#include <vector>

namespace nb = nanobind;

// The bytes of any object with the buffer protocol, held until the end of the call.
class Input
{
  public:
    explicit Input(nb::handle object)
    {
        if (PyObject_GetBuffer(object.ptr(), &view, PyBUF_FULL_RO) != 0) {
            throw nb::python_error();
        }
        if (PyBuffer_IsContiguous(&view, 'C') == 0) {
            PyBuffer_Release(&view);
            const auto copy = nb::steal(PyBytes_FromObject(object.ptr()));

            if (!copy.is_valid() || PyObject_GetBuffer(copy.ptr(), &view, PyBUF_SIMPLE) != 0) {
                throw nb::python_error();
            }
        }
    }
    Input(const Input &) = delete;
    Input &operator=(const Input &) = delete;
    ~Input()
    {
        PyBuffer_Release(&view);
    }

    const uint8_t *data() const
    {
        return static_cast<const uint8_t *>(view.buf);
    }
    size_t size() const
    {
        return static_cast<size_t>(view.len);
    }

  private:
    Py_buffer view{};
};

// A new bytes object for C to fill.
struct Output {
    explicit Output(size_t len)
        : object(nb::steal<nb::bytes>(
              PyBytes_FromStringAndSize(nullptr, static_cast<Py_ssize_t>(len))))
    {
        if (!object.is_valid()) {
            throw nb::python_error();
        }
    }

    uint8_t *data() const
    {
        return reinterpret_cast<uint8_t *>(PyBytes_AS_STRING(object.ptr()));
    }
    size_t size() const
    {
        return object.size();
    }

    nb::bytes object;
};

// Memory that is wiped when it is freed.
struct Secret : std::vector<uint8_t> {
    explicit Secret(size_t len) : std::vector<uint8_t>(len)
    {
    }
    Secret(Secret &&) = default;
    ~Secret()
    {
        gezi_wipe(data(), size());
    }
};

// Makes a call on len bytes, and lets other threads run if that takes longer than handing over.
template <typename Call> gezi_status run(size_t len, Call call)
{
    if (len < 4096) {
        return call();
    }
    const nb::gil_scoped_release release;

    return call();
}

// The exception that stands for a failure.
nb::object error_of(gezi_status status);

// Raises it, unless status is GEZI_OK.
void check(gezi_status status);

void bind_hashes(nb::module_ &module);
void bind_kems(nb::module_ &module);
