#include "generated/common/trinomial3457_radix3_constants.h"
#include "generated/portable/trinomial3457_radix3_tables.h"

#define RING_KERNEL(name) gezi_trinomial3457_radix3_portable_##name
#include "arch/portable/trinomial.tmpl.h"

#include "arch/portable/trinomial_keys.tmpl.h"
