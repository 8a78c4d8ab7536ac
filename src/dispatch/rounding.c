#include "arch/x86/kernels.h"

const gezi_rounding_kernels gezi_rounding_backends[GEZI_BACKENDS] =
    GEZI_X86_TABLE(GEZI_ROUNDING, rounding);
