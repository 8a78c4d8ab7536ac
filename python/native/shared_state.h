// A state that threads share, such as a hash stream's or a sampler's. Its lock is taken and given
// back in C++, where Ctrl-C cannot come between the two, and it survives a fork.
#pragma once

#include "binding.h"

#include <mutex>
#include <new>

// How many forks lie between the first process and this one.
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

    // Gives the state to a call that works on len bytes, and raises the call's failure.
    template <typename Call> void advance(size_t len, Call call)
    {
        const std::unique_lock<std::mutex> held = lock();

        if (len < LONG_CALL_BYTES) {
            check(call(&state));
            return;
        }
        // Whoever holds the GIL, to fork or to copy, must find the state whole.
        SharedState draft(*this);
        const gezi_status status = run(len, [&] { return call(&draft.state); });

        state = draft.state;
        check(status);
    }

  private:
    std::unique_lock<std::mutex> lock()
    {
        if (generation != fork_generation()) { // its holder, if any, stayed in the parent
            new (&mutex) std::mutex;
            generation = fork_generation();
        }
        std::unique_lock<std::mutex> held(mutex, std::try_to_lock);

        if (!held) {
            const nb::gil_scoped_release release; // which the holder needs in order to finish

            held.lock();
        }
        return held;
    }

    State state{};
    std::mutex mutex;
    unsigned generation = fork_generation();
};
