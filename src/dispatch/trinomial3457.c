#include "arch/x86/kernels.h"

const gezi_trinomial_key_kernels gezi_trinomial3457_backends[GEZI_BACKENDS] =
    GEZI_X86_TABLE(GEZI_TRINOMIAL_KEY, trinomial3457);
