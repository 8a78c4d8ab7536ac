/* Which back end runs, and what the processor offers. kernels/dispatch.h sends each call to it. */
#pragma once

#include "base/config.h"
#include "generated/common/backends.h"

#if GEZI_X86_BACKENDS || GEZI_AARCH64 || (GEZI_RISCV && defined(__linux__))
#define GEZI_CHOOSES_AT_RUN_TIME 1
#else
#define GEZI_CHOOSES_AT_RUN_TIME 0
#endif

#if GEZI_CHOOSES_AT_RUN_TIME

#include <stdatomic.h>

typedef struct {
    unsigned chosen : 8; /* the best back end that is allowed, capped by GEZI_BACKEND */
    unsigned known : 1;
    unsigned half_width : 1; /* the processor runs a 512-bit operation as two halves */
    unsigned sha : 1;        /* it has instructions for SHA-256 */
    unsigned sha512 : 1;
    unsigned sm3 : 1;
    unsigned aes : 1;          /* for AES, and for carry-less multiplication */
    unsigned scalar_sha2 : 1;  /* its general registers run SHA-2's rounds faster than vectors */
    unsigned fast_adx : 1;     /* it has ADX, and two chains of carries are faster than one */
    unsigned zen5 : 1;         /* it has four 512-bit pipelines, none faster than two cycles */
    unsigned sha3 : 1;         /* it has instructions for SHA-3, and they are faster than NEON */
    unsigned slow_shifts : 1;  /* only one of its pipelines can shift an operand */
    unsigned zbb : 1;          /* RISC-V's basic bit manipulation */
    unsigned wide_scalar : 1;  /* it runs two rounds of Keccak in scalars beside one in NEON */
    unsigned mxcsr_timing : 1; /* the time of its vector multiplies may depend on MXCSR */
    unsigned amx : 1;          /* the system saves AMX's tiles with the other registers */
} gezi_cpu;

/* The library's only mutable global. Threads that race to set it store the same value. */
#if !defined(_WIN32)
__attribute__((visibility("hidden")))
#endif
extern _Atomic gezi_cpu gezi_cpu_cache;
gezi_cpu gezi_cpu_detect(void);

/* What processor and system allow, before the cap. */
gezi_cpu gezi_cpu_features(void);

GEZI_INLINE gezi_cpu gezi_cpu_get(void)
{
    gezi_cpu cpu = atomic_load_explicit(&gezi_cpu_cache, memory_order_relaxed);
    return __builtin_expect(cpu.known, 1) ? cpu : gezi_cpu_detect();
}

#endif

#if GEZI_RISCV
#include "base/riscv.h"
#endif

/* The gezi_backend_id of the back end in use. It is a constant where the build decides. */
#if GEZI_CHOOSES_AT_RUN_TIME
#define GEZI_CHOSEN (gezi_cpu_get().chosen)
#elif GEZI_RISCV
#define GEZI_CHOSEN (GEZI_RISCV_VECTORS ? GEZI_RVV : GEZI_RV)
#else
#define GEZI_CHOSEN (GEZI_BACKENDS - 1)
#endif

#if GEZI_RISCV && GEZI_CHOOSES_AT_RUN_TIME
#define GEZI_HAS_ZBB (gezi_cpu_get().zbb)
#elif GEZI_RISCV
#define GEZI_HAS_ZBB GEZI_RISCV_ZBB
#endif
