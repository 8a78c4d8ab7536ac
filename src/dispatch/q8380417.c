#include "arch/x86/kernels.h"

const gezi_ring32_kernels gezi_q8380417_backends[GEZI_BACKENDS] =
    GEZI_X86_TABLE(GEZI_RING32, q8380417);
