#include "arch/x86/kernels.h"

const gezi_gaussian_kernels gezi_gaussian_backends[GEZI_BACKENDS] =
    GEZI_X86_TABLE(GEZI_GAUSSIAN, gaussian);
