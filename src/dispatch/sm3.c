#include "arch/x86/kernels.h"

const gezi_sm3_kernels gezi_sm3_backends[GEZI_BACKENDS] = GEZI_X86_TABLE(GEZI_SM3, sm3);
