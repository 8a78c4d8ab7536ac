/* What a RISC-V processor and its operating system allow. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "base/backend.h"

#if GEZI_RISCV && GEZI_CHOOSES_AT_RUN_TIME

#include <sys/auxv.h>
#include <unistd.h>

/* A kernel before 6.4 refuses the probe, and so gets the plain scalar kernels. */
gezi_cpu gezi_cpu_features(void)
{
    enum { HWPROBE = 258, EXTENSIONS = 4, VECTORS = 1 << 2, ZBB = 1 << 4 };
    struct {
        int64_t key;
        uint64_t value;
    } probe = {EXTENSIONS, 0};

    (void)syscall(HWPROBE, &probe, 1L, 0L, NULL, 0L);
    /*
     * The probe says that the vectors are version 1.0, and the V bit that this process may use
     * them.
     */
    const bool has_vectors =
        (probe.value & VECTORS) != 0 && (getauxval(AT_HWCAP) >> ('V' - 'A') & 1) != 0;

    return (gezi_cpu){.chosen = has_vectors ? GEZI_RVV : GEZI_RV, .zbb = (probe.value & ZBB) != 0};
}

#endif
