#include "generated/common/q3329_constants.h"

#define RING_KERNEL(name) gezi_q3329_m4_##name
#define PORTABLE(name) gezi_q3329_portable_##name
#define BY_WIDTH(name) gezi_q3329_m4_##name##_by_width
#include "arch/cortex_m4/ring16.tmpl.h"
