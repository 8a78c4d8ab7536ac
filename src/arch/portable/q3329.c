#include "generated/common/q3329_constants.h"
#include "generated/portable/q3329_tables.h"

#define RING_KERNEL(name) gezi_q3329_portable_##name
#include "arch/portable/ring16.tmpl.h"
