// What the parts of gezi._native share. That module only carries bytes to and from C; the
// interface that users see is the Python around it.
#pragma once

#include <gezi/gezi.h>
#include <nanobind/nanobind.h>

#include <memory>
#include <vector>

namespace nb = nanobind;

// Whether a buffer's items are pointers or characters, whose bytes are not the data that they mean.
bool holds_references_or_text(const Py_buffer &view);

// The bytes of any object with the buffer protocol, held until the end of the call. Every input
// becomes bytes here, also for the Python code, so that all algorithms read it alike.
class Input
{
  public:
    explicit Input(nb::handle object, int flags = PyBUF_FULL_RO)
    {
        if (PyObject_GetBuffer(object.ptr(), &view, flags) != 0) {
            throw nb::python_error();
        }
        if (holds_references_or_text(view)) {
            PyBuffer_Release(&view);
            throw nb::type_error("an array of objects or of text is not bytes; encode it first");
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

// The same for a contiguous array that C fills.
struct Target : Input {
    explicit Target(nb::handle object) : Input(object, PyBUF_CONTIG)
    {
    }

    uint8_t *data() const
    {
        return const_cast<uint8_t *>(Input::data());
    }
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

// What a _create call made, with its _free call.
template <typename Object> using Owned = std::unique_ptr<Object, void (*)(Object *)>;

// From this size up, a call takes longer than handing the GIL over.
constexpr size_t LONG_CALL_BYTES = 4096;

// Makes a call on len bytes, and lets other threads run during a long one.
template <typename Call> gezi_status run(size_t len, Call call)
{
    if (len < LONG_CALL_BYTES) {
        return call();
    }
    const nb::gil_scoped_release release;

    return call();
}

// The exception that stands for a failure.
nb::object error_of(gezi_status status);

// Raises it, unless status is GEZI_OK.
void check(gezi_status status);

// Runs a batch without the GIL, and puts an exception in place of each result that failed.
template <typename Item, typename Call, typename... Algorithm>
nb::list run_batch(nb::list results, std::vector<Item> &items, Call call, Algorithm... algorithm)
{
    if (run(SIZE_MAX, [&] { return call(algorithm..., items.data(), items.size()); }) != GEZI_OK) {
        for (size_t i = 0; i < items.size(); i++) {
            if (items[i].status != GEZI_OK) {
                results[i] = error_of(items[i].status);
            }
        }
    }
    return results;
}

template <typename Info, typename Item, auto call>
nb::list keygen_batch(const Info &info, size_t count)
{
    std::vector<Item> items;
    nb::list results;

    items.reserve(count);
    while (items.size() < count) {
        const Output pk(info.pk_len), sk(info.sk_len);

        items.push_back({pk.data(), pk.size(), sk.data(), sk.size(), nullptr, 0, GEZI_OK});
        results.append(nb::make_tuple(pk.object, sk.object));
    }
    return run_batch(results, items, call, &info);
}

// What the descriptors of all families with keys have in common.
template <typename Info, auto public_key, auto keygen>
nb::class_<Info> bind_descriptor(nb::module_ &module, const char *name)
{
    const auto public_half = [](const Info &info, nb::handle raw) {
        const Input sk(raw);
        const Output pk(info.pk_len);

        check(public_key(&info, pk.data(), pk.size(), sk.data(), sk.size()));
        return pk.object;
    };
    const auto expand = [](const Info &info, nb::handle raw) {
        const Input seed(raw);
        const Output pk(info.pk_len), sk(info.sk_len);

        check(keygen(&info, pk.data(), pk.size(), sk.data(), sk.size(), seed.data(), seed.size()));
        return sk.object;
    };

    return nb::class_<Info>(module, name)
        .def_ro("name", &Info::name)
        .def_ro("standing", &Info::standing)
        .def_ro("pk_len", &Info::pk_len)
        .def_ro("sk_len", &Info::sk_len)
        .def_ro("seed_len", &Info::seed_len)
        .def_ro("coins_len", &Info::coins_len)
        .def("public_key", public_half)
        .def("expand", expand);
}

void bind_rings(nb::module_ &module);
void bind_samplers(nb::module_ &module);
void bind_sm2(nb::module_ &module);
void bind_x25519(nb::module_ &module);
void bind_signatures(nb::module_ &module);
void bind_hashes(nb::module_ &module);
void bind_kems(nb::module_ &module);
