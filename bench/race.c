#include "race.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum { PASSES = 101, MAX_OUT_LEN = 1 << 16 };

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

static double pass_ns(racer *run, uint8_t *out, size_t inputs, size_t stride)
{
    const double start = now_ns();

    for (size_t input = 0; input < inputs; input += stride) {
        run(out, input);
    }
    return (now_ns() - start) / (double)inputs;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double samples[PASSES])
{
    qsort(samples, PASSES, sizeof samples[0], ascending);
    return samples[PASSES / 2];
}

void race(race_course course, race_row row)
{
    const size_t stride = row.batch != 0 ? row.batch : 1;
    const char *const backend = gezi_backend();
    const double target = strcmp(backend, "avx512") == 0 ? row.target.avx512
                          : strcmp(backend, "avx2") == 0 ? row.target.avx2
                                                         : 0;
    double gezi_ns[PASSES], peer_ns[PASSES];

    REQUIRE(stride * row.out_len <= MAX_OUT_LEN && course.inputs % stride == 0);
    for (size_t input = 0; input < course.inputs; input += stride) {
        memset(ours, 0x00, stride * row.out_len);
        memset(theirs, 0xFF, stride * row.out_len);
        row.gezi(ours, input);
        for (size_t i = 0; i < stride; i++) {
            row.rival(theirs + i * row.out_len, input + i);
        }
        if (memcmp(ours, theirs, stride * row.out_len) != 0) {
            (void)fprintf(stderr, "%s %s: Gezi and %s disagree on input %zu\n", course.subject,
                          row.name, row.peer, input);
            exit(EXIT_FAILURE);
        }
    }
    for (size_t pass = 0; pass < PASSES; pass++) {
        gezi_ns[pass] = pass_ns(row.gezi, ours, course.inputs, stride);
        peer_ns[pass] = pass_ns(row.rival, theirs, course.inputs, 1);
    }
    printf("{\"case\": \"%s %s\", \"peer\": \"%s\", \"gezi_ns\": %.1f, \"peer_ns\": %.1f, "
           "\"target\": %g}\n",
           course.subject, row.name, row.peer, median(gezi_ns), median(peer_ns), target);
}
