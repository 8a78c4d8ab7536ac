#include "generated/common/q8380417_constants.h"
#include "generated/portable/q8380417_tables.h"

#define RING_KERNEL(name) gezi_q8380417_portable_##name
#include "arch/portable/ring32.tmpl.h"
