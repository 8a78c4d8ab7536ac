#include "arch/x86/kernels.h"

const gezi_coding_kernels gezi_coding_backends[GEZI_BACKENDS] = GEZI_X86_TABLE(GEZI_CODING, coding);
