#include "arch/x86/kernels.h"

const gezi_ring16_kernels gezi_s7681_backends[GEZI_BACKENDS] = GEZI_X86_TABLE(GEZI_RING16, s7681);
