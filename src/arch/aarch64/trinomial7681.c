#include "arch/aarch64/deal.h"
#include "generated/aarch64/trinomial7681_tables.h"
#include "generated/common/trinomial7681_constants.h"

#define RING_KERNEL(name) gezi_trinomial7681_a64_##name
#include "arch/simd/trinomial.tmpl.h"
