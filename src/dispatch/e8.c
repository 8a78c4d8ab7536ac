#include "arch/x86/kernels.h"

const gezi_e8_kernels gezi_e8_backends[GEZI_BACKENDS] = GEZI_X86_TABLE(GEZI_E8, e8);
