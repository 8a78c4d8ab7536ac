#include "generated/common/trinomial7681_constants.h"

#define RING_KERNEL(name) gezi_trinomial7681_m4_##name
#include "arch/cortex_m4/trinomial.tmpl.h"
