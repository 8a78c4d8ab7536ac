/* The benchmark's harness: one race between Gezi and a peer makes one row. */
#pragma once

#include <gezi/gezi.h>

#include <stdlib.h>

/* Runs an operation on the input of that number, and writes all its outputs to out. */
typedef void operation(uint8_t *out, size_t index);

/* The wanted peer_ns / gezi_ns on each back end. 0 is none. */
typedef struct {
    double avx512, avx2;
} speed_target;

typedef struct {
    const char *subject;
    size_t inputs; /* each pass runs them all */
} workload;

typedef struct {
    const char *name;
    size_t out_len;
    operation *gezi;
    const char *peer;
    operation *peer_call;
    speed_target target;
    size_t batch; /* unless 0, Gezi takes this many inputs in one call, and the peer one by one */
    _Bool both_batch; /* the peer takes as many */
} comparison;

/* Checks that the outputs agree, times both sides in turn, and prints one line of JSON. */
void compare(workload load, comparison row);

/*
 * The row, and then the same warm and with no target. A slow peer's turn is a pause, after which
 * Intel's processors run vector code slowly for longer than a short pass lasts.
 */
void compare_cold_and_warm(workload load, comparison row);

/* Against the system's OpenSSL, with the row as it is and then with batches of eight. */
void compare_baseline(workload load, comparison row, operation *batch);

/* The same bytes in every run. */
void fill_inputs(void *inputs, size_t len);

/* An array of the expression for each item i of a batch, whose input is in[n]. */
#define ITEMS(type, ...)                                                                           \
    __extension__({                                                                                \
        static type items[BATCH];                                                                  \
        for (size_t i = 0, n = first; i < BATCH; i++, n++) {                                       \
            items[i] = (type)__VA_ARGS__;                                                          \
        }                                                                                          \
        items;                                                                                     \
    })

typedef uint8_t *output;
typedef const uint8_t *input;

#define REQUIRE(condition) ((condition) ? (void)0 : abort())
#define MUST(call) REQUIRE((call) == GEZI_OK)

/* The groups. */
void compare_ml_kem(void);
void compare_ml_dsa(void);
void compare_curve25519(void);
void compare_sm2(void);
void compare_research_kems(void);
void compare_rings(void);
void compare_hashes(void);
