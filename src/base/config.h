/* What the build chooses, and the compiler extensions that the core relies on. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The profile for little memory: nothing is buffered that can be made on the fly. */
#ifndef GEZI_SMALL
#define GEZI_SMALL 0
#endif

/* Whether the x86-64 back ends are built in, to be chosen at run time. */
#ifndef GEZI_X86_BACKENDS
#define GEZI_X86_BACKENDS 0
#endif

/* Whether the AArch64 back end is. */
#ifndef GEZI_AARCH64
#define GEZI_AARCH64 0
#endif

/* Whether the templates of arch/simd are in use, whose data takes more room. */
#define GEZI_SIMD (GEZI_X86_BACKENDS || GEZI_AARCH64)

/* Whether the Cortex-M4 back end is built in, which is then the only one. */
#ifndef GEZI_CORTEX_M4
#define GEZI_CORTEX_M4 0
#endif

/* Whether the RISC-V back ends are. base/riscv.h says which. */
#ifndef GEZI_RISCV
#define GEZI_RISCV 0
#endif

/* For parts with 16 KiB of RAM in all, where even the small profile gives up speed for stack. */
#define GEZI_SCARCE_STACK (GEZI_SMALL && GEZI_RISCV)

/* With no lanes to fill, a batch takes its items one by one, and so needs the stack of one. */
#define GEZI_GROUP (GEZI_SMALL || GEZI_CORTEX_M4 ? 1 : 8)

#define GEZI_INLINE static inline __attribute__((always_inline))
#define GEZI_NOINLINE __attribute__((noinline))

/* Unrolled code takes minutes to compile with a sanitizer. */
#if defined(GEZI_SANITIZED)
#define GEZI_UNROLL
#else
#define GEZI_UNROLL _Pragma("GCC unroll 32")
#endif

/* Keeps a frame from adding to its caller's, where memory is short. */
#if GEZI_SMALL
#define GEZI_APART GEZI_NOINLINE
#else
#define GEZI_APART
#endif

/* For large bodies. They would fill a small flash. */
#if GEZI_SMALL || defined(GEZI_SANITIZED)
#define GEZI_UNROLL_FOR_SPEED
#elif defined(__clang__)
/* Given a count, clang unrolls nested loops before it knows their bounds, which takes minutes. */
#pragma clang diagnostic ignored "-Wpass-failed"
#define GEZI_UNROLL_FOR_SPEED _Pragma("clang loop unroll(full)")
#else
#define GEZI_UNROLL_FOR_SPEED GEZI_UNROLL
#endif

#define EACH_OF(i, count)                                                                          \
    GEZI_UNROLL_FOR_SPEED                                                                          \
    for (size_t i = 0; (i) != (count); (i)++)

/* Keeps vectors within cache lines. Only speed depends on it. */
#define GEZI_ALIGNMENT (GEZI_SMALL || GEZI_CORTEX_M4 || GEZI_RISCV ? 8 : 64)
#define GEZI_ALIGNED _Alignas(GEZI_ALIGNMENT)

/* For arrays of a narrower type, which the RISC-V kernels move by whole words. */
#define GEZI_BY_WORDS(type) _Alignas(GEZI_RISCV ? 4 : sizeof(type)) type

/* Declares an array that only the default profile has. In the small one the name is NULL. */
#if GEZI_SMALL
#define GEZI_BUFFER(type, name, count) type *const name = ((void)(count), NULL)
#else
#define GEZI_BUFFER(type, name, count) GEZI_ALIGNED type name[count]
#endif

#define GEZI_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* NULL is a buffer only when it is empty. */
GEZI_INLINE bool gezi_missing(const void *buffer, size_t len)
{
    return buffer == NULL && len != 0;
}

_Static_assert((-1 >> 1) == -1 && (int16_t)0x8000 == INT16_MIN,
               "signed shifts and conversions must be two's complement");
