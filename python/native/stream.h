// A hash in progress.
#pragma once

#include "shared_state.h"

struct Stream {
    // start is any call that begins a gezi_hash_stream.
    template <typename Start> static Stream begun_by(Start start)
    {
        Stream stream;

        stream.state.advance(0, start);
        return stream;
    }

    void update(nb::handle data)
    {
        const Input message(data);

        state.advance(message.size(), [&](gezi_hash_stream *stream) {
            return gezi_hash_update(stream, message.data(), message.size());
        });
    }

    template <auto call> nb::bytes draw(size_t len)
    {
        const Output out(len);

        state.advance(len, [&](gezi_hash_stream *stream) { return call(out.data(), len, stream); });
        has_ended = true;
        return out.object;
    }

    SharedState<gezi_hash_stream> state;
    bool has_ended = false; // output has been drawn, so the message can no longer grow
};
