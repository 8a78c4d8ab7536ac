#include "compare.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { MAX_PASSES = 101, MIN_PASSES = 11, MAX_OUT_LEN = 1 << 16 };

static _Alignas(64) uint8_t ours[MAX_OUT_LEN], theirs[MAX_OUT_LEN];

void fill_inputs(void *inputs, size_t len)
{
    static uint8_t calls;

    calls++;
    MUST(gezi_hash_digest(&gezi_shake128, inputs, len, &calls, 1));
}

static double now_ns(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static double pass_ns(operation *run, uint8_t *out, size_t inputs, size_t stride)
{
    const double start = now_ns();

    for (size_t index = 0; index < inputs; index += stride) {
        run(out, index);
    }
    return (now_ns() - start) / (double)inputs;
}

/* Times one pass. If warm is set, it first runs untimed passes for a millisecond. */
static double turn_ns(operation *run, uint8_t *out, size_t inputs, size_t stride, bool warm)
{
    for (double spent = 0; warm && spent < 1e6;) {
        spent += pass_ns(run, out, inputs, stride) * (double)inputs;
    }
    return pass_ns(run, out, inputs, stride);
}

typedef struct {
    double gezi_ns, peer_ns;
} timing;

static int by_ratio(const void *first, const void *second)
{
    const timing *const a = first, *const b = second;
    const double difference = a->peer_ns / a->gezi_ns - b->peer_ns / b->gezi_ns;

    return (difference > 0) - (difference < 0);
}

static void run_comparison(workload load, comparison row, bool warm)
{
    const size_t stride = row.batch != 0 ? row.batch : 1;
    const size_t peer_stride = row.both_batch ? stride : 1;
    const char *const backend = gezi_backend();
    const double target = strcmp(backend, "avx512") == 0 ? row.target.avx512
                          : strcmp(backend, "avx2") == 0 ? row.target.avx2
                                                         : 0;
    timing passes[MAX_PASSES];
    size_t count = 0;

    REQUIRE(stride * row.out_len <= MAX_OUT_LEN && load.inputs % stride == 0);
    for (size_t index = 0; index < load.inputs; index += stride) {
        memset(ours, 0x00, stride * row.out_len);
        memset(theirs, 0xFF, stride * row.out_len);
        row.gezi(ours, index);
        for (size_t i = 0; i < stride; i += peer_stride) {
            row.peer_call(theirs + i * row.out_len, index + i);
        }
        if (memcmp(ours, theirs, stride * row.out_len) != 0) {
            (void)fprintf(stderr, "%s %s: Gezi and %s disagree on input %zu\n", load.subject,
                          row.name, row.peer, index);
            exit(EXIT_FAILURE);
        }
    }
    for (const double end = now_ns() + 2e9;
         count < MIN_PASSES || (count < MAX_PASSES && now_ns() < end); count++) {
        passes[count].gezi_ns = turn_ns(row.gezi, ours, load.inputs, stride, warm);
        passes[count].peer_ns = turn_ns(row.peer_call, theirs, load.inputs, peer_stride, warm);
    }
    /* The machine's speed drifts, so both times come from the one pass with the median ratio. */
    qsort(passes, count, sizeof passes[0], by_ratio);
    printf("{\"case\": \"%s %s\", \"peer\": \"%s\", \"gezi_ns\": %.1f, \"peer_ns\": %.1f, "
           "\"target\": %g}\n",
           load.subject, row.name, row.peer, passes[count / 2].gezi_ns, passes[count / 2].peer_ns,
           target);
}

void compare(workload load, comparison row)
{
    run_comparison(load, row, false);
}

void compare_cold_and_warm(workload load, comparison row)
{
    char name[32];

    compare(load, row);
    (void)snprintf(name, sizeof name, "%s, warm", row.name);
    row.name = name;
    row.target = (speed_target){0, 0};
    run_comparison(load, row, true);
}

void compare_baseline(workload load, comparison row, operation *batch)
{
    char name[32];

    row.peer = "OpenSSL 3.0";
    compare(load, row);
    (void)snprintf(name, sizeof name, "batch %s", row.name);
    compare(load, (comparison){name, row.out_len, batch, row.peer, row.peer_call, .batch = 8});
}
