#include "generated/common/trinomial3457_constants.h"
#include "generated/portable/trinomial3457_tables.h"

#define RING_KERNEL(name) gezi_trinomial3457_portable_##name
#include "arch/portable/trinomial.tmpl.h"

#include "arch/portable/trinomial_keys.tmpl.h"
