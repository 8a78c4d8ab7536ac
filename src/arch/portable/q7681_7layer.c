#include "generated/common/q7681_7layer_constants.h"
#include "generated/portable/q7681_7layer_tables.h"

#define RING_KERNEL(name) gezi_q7681_7layer_portable_##name
#include "arch/portable/ring16.tmpl.h"
