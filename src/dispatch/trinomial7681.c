#include "arch/x86/kernels.h"

const gezi_trinomial_kernels gezi_trinomial7681_backends[GEZI_BACKENDS] =
    GEZI_X86_TABLE(GEZI_TRINOMIAL, trinomial7681);
