/* Tasks as streams of the sponge scheduler. */
#include "schemes/lattice/task.h"

void gezi_task_start(gezi_call *call, gezi_task *task, const gezi_hash_request *request)
{
    gezi_stream *const stream = &task->stream;

    gezi_stream_open(stream, request->mode, request->prefix, request->prefix_len);
    if (request->is_urgent) {
        gezi_stream_hurry(stream);
    }
    if (request->message_len == 0) {
        gezi_stream_draw_fresh(&call->sponge, stream, request->out, request->out_len);
    } else {
        gezi_stream_feed(&call->sponge, stream, request->message, request->message_len);
        gezi_stream_draw(&call->sponge, stream, request->out, request->out_len);
    }
}

void gezi_task_skip(gezi_task *task)
{
    task->stream.queued = false;
}

void gezi_task_await(gezi_call *call, gezi_task *task)
{
    gezi_sponge_await(&call->sponge, &task->stream, 1);
}

void gezi_task_open(gezi_task *task, gezi_sponge_mode mode, bool is_urgent)
{
    gezi_stream_open(&task->stream, mode, NULL, 0);
    if (is_urgent) {
        gezi_stream_hurry(&task->stream);
    }
}

void gezi_task_feed(gezi_call *call, gezi_task *task, const uint8_t *part, size_t len)
{
    gezi_stream_feed(&call->sponge, &task->stream, part, len);
}

void gezi_task_close(gezi_call *call, gezi_task *task, const gezi_hash_request *request)
{
    gezi_stream_draw(&call->sponge, &task->stream, request->out, request->out_len);
}
