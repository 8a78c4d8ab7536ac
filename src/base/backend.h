/* The choice of back end, and how a call reaches its kernel. */
#pragma once

#include "base/config.h"

/* A processor that runs one of these runs all before it. */
typedef enum { GEZI_PORTABLE, GEZI_AVX2, GEZI_AVX512, GEZI_BACKENDS } gezi_backend_id;

/*
 * A family lists its kernels once, as X(type, name, prefix). These make of that list the members
 * of a table, the declarations of one back end's functions, and its entries in the table.
 */
#define GEZI_MEMBER(type, name, prefix) type *name; /* NOLINT(bugprone-macro-parentheses) */
#define GEZI_DECLARE(type, name, prefix) type prefix##_##name;
#define GEZI_ENTRY(type, name, prefix) .name = prefix##_##name,

/* Declares the kernels of a family that GEZI_KERNEL may name directly. */
#if GEZI_CORTEX_M4
#define GEZI_DECLARE_FAMILY(LIST, family)                                                          \
    LIST(GEZI_DECLARE, gezi_##family##_portable) LIST(GEZI_DECLARE, gezi_##family##_m4)
#else
#define GEZI_DECLARE_FAMILY(LIST, family) LIST(GEZI_DECLARE, gezi_##family##_portable)
#endif

#if GEZI_X86_BACKENDS

#include <stdatomic.h>

typedef struct {
    unsigned
        chosen : 8; /* the best back end that processor and system allow, capped by GEZI_BACKEND */
    unsigned chosen_for_curves : 8; /* the same, but portable without ADX */
    unsigned known : 1;
    unsigned half_width : 1; /* the processor runs a 512-bit operation as two halves */
    unsigned sha : 1;        /* it has the SHA extensions */
} gezi_cpu;

/* The library's only mutable global. Threads that race to set it store the same value. */
extern __attribute__((visibility("hidden"))) _Atomic gezi_cpu gezi_cpu_cache;
gezi_cpu gezi_cpu_detect(void);

GEZI_INLINE gezi_cpu gezi_cpu_get(void)
{
    gezi_cpu cpu = atomic_load_explicit(&gezi_cpu_cache, memory_order_relaxed);
    return __builtin_expect(cpu.known, 1) ? cpu : gezi_cpu_detect();
}

/* A member of the chosen back end's table for a family. The tables are in src/dispatch. */
#define GEZI_KERNEL(family, name) (gezi_##family##_backends[gezi_cpu_get().chosen].name)
#define GEZI_CURVE_KERNEL(family, name)                                                            \
    (gezi_##family##_backends[gezi_cpu_get().chosen_for_curves].name)

#elif GEZI_CORTEX_M4

#include "base/inherited_m4.h"

#define GEZI_KERNEL(family, name) gezi_##family##_m4_##name
#define GEZI_CURVE_KERNEL GEZI_KERNEL

#else

#define GEZI_KERNEL(family, name) gezi_##family##_portable_##name
#define GEZI_CURVE_KERNEL GEZI_KERNEL

#endif
