// State that threads may share, such as a hash stream's or a sampler's. Its lock is acquired and
// released in C++, so a KeyboardInterrupt cannot leave it held. A forked child resets the lock.
#pragma once

#include "binding.h"

#include <mutex>
#include <new>

// The number of forks between the process that imported the module and this one.
unsigned fork_generation();

template <typename State> class SharedState
{
  public:
    SharedState() = default;
    SharedState(const SharedState &other) : state(other.state)
    {
    }
    SharedState &operator=(const SharedState &) = delete;
    ~SharedState()
    {
        gezi_wipe(&state, sizeof state);
    }

    // Passes the state to a call that processes len bytes, and raises an exception if it fails.
    template <typename Call> void advance(size_t len, Call call)
    {
        const std::unique_lock<std::mutex> held = lock();

        if (len < LONG_CALL_BYTES) {
            check(call(&state));
            return;
        }
        // A long call releases the GIL, and another thread may then fork or copy the state. So the
        // call works on a copy, and the state itself changes only while the GIL is held.
        SharedState draft(*this);
        const gezi_status status = run(len, [&] { return call(&draft.state); });

        state = draft.state;
        check(status);
    }

  private:
    std::unique_lock<std::mutex> lock()
    {
        if (generation != fork_generation()) { // a thread that held it is not in this child
            new (&mutex) std::mutex;
            generation = fork_generation();
        }
        std::unique_lock<std::mutex> held(mutex, std::try_to_lock);

        if (!held) {
            const nb::gil_scoped_release release; // the lock's holder needs the GIL to finish

            held.lock();
        }
        return held;
    }

    State state{};
    std::mutex mutex;
    unsigned generation = fork_generation();
};
