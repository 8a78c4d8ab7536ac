#include "arch/x86/kernels.h"

const gezi_poly16_kernels gezi_poly16_backends[GEZI_BACKENDS] = GEZI_X86_TABLE(GEZI_POLY16, poly16);
