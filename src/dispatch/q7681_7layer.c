#include "arch/x86/kernels.h"

const gezi_ring16_kernels gezi_q7681_7layer_backends[GEZI_BACKENDS] =
    GEZI_X86_TABLE(GEZI_RING16, q7681_7layer);
