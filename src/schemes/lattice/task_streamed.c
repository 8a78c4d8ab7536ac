/* Tasks that are done as soon as their whole input is known, with a temporary Keccak state. */
#include "schemes/lattice/task.h"

void gezi_task_start(gezi_call *call, gezi_task *task, const gezi_hash_request *request)
{
    gezi_stream stream;

    (void)task;
    gezi_stack_note(&call->stack);
    gezi_stream_open(&stream, request->mode, request->prefix, request->prefix_len);
    gezi_stream_absorb(&stream, request->message, request->message_len);
    gezi_stream_squeeze(&stream, request->out, request->out_len);
}

void gezi_task_skip(gezi_task *task)
{
    (void)task;
}

void gezi_task_await(gezi_call *call, gezi_task *task)
{
    (void)call, (void)task;
}

void gezi_task_open(gezi_task *task, gezi_sponge_mode mode, bool is_urgent)
{
    (void)task, (void)mode, (void)is_urgent;
}

void gezi_task_feed(gezi_call *call, gezi_task *task, const uint8_t *part, size_t len)
{
    (void)call, (void)task, (void)part, (void)len;
}

void gezi_task_close(gezi_call *call, gezi_task *task, const gezi_hash_request *request)
{
    gezi_task_start(call, task, request);
}
