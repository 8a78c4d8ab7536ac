/* The benchmark's harness. Each comparison of Gezi with a peer makes one row of results. */
#pragma once

#include <gezi/gezi.h>

#include <stdlib.h>

/* Runs an operation on the input of that number, and writes all its outputs to out. */
typedef void operation(uint8_t *out, size_t index);

/* The target for peer_ns / gezi_ns on each back end, or 0 for no target. */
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
    _Bool both_batch; /* the peer takes the same batches as Gezi */
} comparison;

/* Checks that the outputs agree, times both sides in turn, and prints one line of JSON. */
void compare(workload load, comparison row);

/*
 * Prints the row, and then a second one, with no target, for which each side is warmed up first.
 * While a slow peer runs, the vector units are idle, and Intel's processors then run vector code
 * slowly for longer than a short pass lasts.
 */
void compare_cold_and_warm(workload load, comparison row);

/* Compares with the system's OpenSSL, first as the row says and then with batches of eight. */
void compare_baseline(workload load, comparison row, operation *batch);

/* Fills the inputs with pseudorandom bytes, which are the same in every run. */
void fill_inputs(void *inputs, size_t len);

/* Builds the array of items for a batch. The expression gives item i, whose input is in[n]. */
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

/* The groups of rows that main.c can run. */
void compare_ml_kem(void);
void compare_ml_dsa(void);
void compare_curve25519(void);
void compare_sm2(void);
void compare_research_kems(void);
void compare_rings(void);
void compare_hashes(void);
