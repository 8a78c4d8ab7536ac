#include "generated/common/trinomial7681_constants.h"
#include "generated/portable/trinomial7681_tables.h"

#define RING_KERNEL(name) gezi_trinomial7681_portable_##name
#include "arch/portable/trinomial.tmpl.h"
