#include "generated/common/trinomial3457_radix3_constants.h"

#define RING_KERNEL(name) gezi_trinomial3457_radix3_m4_##name
#define PORTABLE(name) gezi_trinomial3457_radix3_portable_##name
#define BY_WIDTH(name) gezi_trinomial3457_m4_##name##_by_width
#include "arch/cortex_m4/trinomial_keys.tmpl.h"
