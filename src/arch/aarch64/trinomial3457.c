#include "arch/aarch64/deal.h"
#include "generated/aarch64/trinomial3457_tables.h"
#include "generated/common/trinomial3457_constants.h"

#define RING_KERNEL(name) gezi_trinomial3457_a64_##name
#include "arch/simd/trinomial.tmpl.h"

#include "arch/simd/trinomial_keys.tmpl.h"
