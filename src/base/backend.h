/* The choice of back end, and how a call reaches its kernel. */
#pragma once

#include "base/config.h"

/* A processor that runs one of these runs all before it. */
#if GEZI_RISCV
typedef enum { GEZI_PORTABLE, GEZI_RV, GEZI_RVV, GEZI_BACKENDS } gezi_backend_id;
#elif GEZI_AARCH64
typedef enum { GEZI_PORTABLE, GEZI_A64, GEZI_BACKENDS } gezi_backend_id;
#else
typedef enum { GEZI_PORTABLE, GEZI_AVX2, GEZI_AVX512, GEZI_BACKENDS } gezi_backend_id;
#endif

#if GEZI_X86_BACKENDS || GEZI_AARCH64 || (GEZI_RISCV && defined(__linux__))
#define GEZI_CHOOSES_AT_RUN_TIME 1
#else
#define GEZI_CHOOSES_AT_RUN_TIME 0
#endif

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
#elif GEZI_RISCV
#define GEZI_DECLARE_FAMILY(LIST, family)                                                          \
    LIST(GEZI_DECLARE, gezi_##family##_portable)                                                   \
    LIST(GEZI_DECLARE, gezi_##family##_rv) LIST(GEZI_DECLARE, gezi_##family##_rvv)
#elif GEZI_AARCH64
#define GEZI_DECLARE_FAMILY(LIST, family)                                                          \
    LIST(GEZI_DECLARE, gezi_##family##_portable) LIST(GEZI_DECLARE, gezi_##family##_a64)
#else
#define GEZI_DECLARE_FAMILY(LIST, family) LIST(GEZI_DECLARE, gezi_##family##_portable)
#endif

#if GEZI_CHOOSES_AT_RUN_TIME

#include <stdatomic.h>

typedef struct {
    unsigned
        chosen : 8; /* the best back end that processor and system allow, capped by GEZI_BACKEND */
    unsigned chosen_for_curves : 8; /* the same, but portable without ADX */
    unsigned known : 1;
    unsigned half_width : 1; /* the processor runs a 512-bit operation as two halves */
    unsigned sha : 1;        /* it has instructions for SHA-256 */
    unsigned sha512 : 1;
    unsigned sm3 : 1;
    unsigned sha3 : 1;        /* it has those, and they pay */
    unsigned slow_shifts : 1; /* only one of its pipelines can shift an operand */
    unsigned zbb : 1;         /* RISC-V's basic bit manipulation */
} gezi_cpu;

/* The library's only mutable global. Threads that race to set it store the same value. */
extern __attribute__((visibility("hidden"))) _Atomic gezi_cpu gezi_cpu_cache;
gezi_cpu gezi_cpu_detect(void);

/* What processor and system allow, before the cap. */
gezi_cpu gezi_cpu_features(void);

GEZI_INLINE gezi_cpu gezi_cpu_get(void)
{
    gezi_cpu cpu = atomic_load_explicit(&gezi_cpu_cache, memory_order_relaxed);
    return __builtin_expect(cpu.known, 1) ? cpu : gezi_cpu_detect();
}

#endif

#if GEZI_X86_BACKENDS

/* A member of the chosen back end's table for a family. The tables are in src/dispatch. */
#define GEZI_KERNEL(family, name) (gezi_##family##_backends[gezi_cpu_get().chosen].name)
#define GEZI_CURVE_KERNEL(family, name)                                                            \
    (gezi_##family##_backends[gezi_cpu_get().chosen_for_curves].name)

#elif GEZI_AARCH64

#define GEZI_KERNEL(family, name)                                                                  \
    (gezi_cpu_get().chosen == GEZI_A64 ? gezi_##family##_a64_##name                                \
                                       : gezi_##family##_portable_##name)
#define GEZI_CURVE_KERNEL GEZI_KERNEL

#elif GEZI_CORTEX_M4

#include "base/inherited_m4.h"

#define GEZI_KERNEL(family, name) gezi_##family##_m4_##name
#define GEZI_CURVE_KERNEL GEZI_KERNEL

#elif GEZI_RISCV

#include "base/inherited_riscv.h"
#include "base/riscv.h"

#if GEZI_CHOOSES_AT_RUN_TIME
#define GEZI_CHOSEN (gezi_cpu_get().chosen)
#define GEZI_HAS_ZBB (gezi_cpu_get().zbb)
#else
#define GEZI_CHOSEN (GEZI_RISCV_VECTORS ? GEZI_RVV : GEZI_RV)
#define GEZI_HAS_ZBB GEZI_RISCV_ZBB
#endif

#define GEZI_KERNEL(family, name) GEZI_SERVES_##family(family, name)
#define GEZI_CURVE_KERNEL GEZI_UP_TO_PORTABLE

#else

#define GEZI_KERNEL(family, name) gezi_##family##_portable_##name
#define GEZI_CURVE_KERNEL GEZI_KERNEL

#endif

/* A kernel that only AArch64 replaces, where the processor has that feature; any is `known`. */
#if GEZI_AARCH64
#define GEZI_OPTIONAL(feature, family, name)                                                       \
    (gezi_cpu_get().chosen == GEZI_A64 && gezi_cpu_get().feature                                   \
         ? gezi_##family##_a64_##name                                                              \
         : gezi_##family##_portable_##name)
#else
#define GEZI_OPTIONAL(feature, family, name) gezi_##family##_portable_##name
#endif
