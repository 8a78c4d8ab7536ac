/*
 * A task is a Keccak hash that is started early and awaited when its result is needed. There are
 * two schedules, and the build picks one:
 *
 * - task_buffered.c queues the hash, so that it runs in the lanes that other hashes leave free.
 * - task_streamed.c hashes at once, so that no Keccak state stays on the stack.
 */
#pragma once

#include "schemes/lattice/call.h"

/* A task must not move between its start and the time that it has been awaited. */
typedef struct {
#if GEZI_SMALL
    uint8_t unused;
#else
    GEZI_ALIGNED gezi_stream stream;
#endif
} gezi_task;

/* The hash of a prefix followed by a message. Either may be empty. */
typedef struct {
    gezi_sponge_mode mode;
    bool is_urgent;        /* the call will wait for this hash, so it goes before all others */
    const uint8_t *prefix; /* copied at the start, and shorter than the rate */
    size_t prefix_len;
    const uint8_t *message; /* must stay unchanged until the task has been awaited */
    size_t message_len;
    uint8_t *out;
    size_t out_len;
} gezi_hash_request;

void gezi_task_start(gezi_call *call, gezi_task *task, const gezi_hash_request *request);

/* Marks a task as done without hashing, for a result that came from somewhere else. */
void gezi_task_skip(gezi_task *task);

/* Returns when the task's output has been written. */
void gezi_task_await(gezi_call *call, gezi_task *task);

/* How many of `count` independent hashes are worth starting together: all of them, or one. */
GEZI_INLINE size_t gezi_task_group(size_t count)
{
    return GEZI_SMALL ? 1 : count;
}

/*
 * ---- Starting in three steps, for a message that is still being written ----
 *
 * Open the task, feed it all parts of the message in order, and close it with a request for the
 * whole message, without a prefix. One schedule hashes the parts, and the other the whole.
 */

void gezi_task_open(gezi_task *task, gezi_sponge_mode mode, bool is_urgent);
void gezi_task_feed(gezi_call *call, gezi_task *task, const uint8_t *part, size_t len);
void gezi_task_close(gezi_call *call, gezi_task *task, const gezi_hash_request *request);
