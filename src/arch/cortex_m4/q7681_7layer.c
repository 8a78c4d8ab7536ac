#include "generated/common/q7681_7layer_constants.h"

#define RING_KERNEL(name) gezi_q7681_7layer_m4_##name
#define PORTABLE(name) gezi_q7681_7layer_portable_##name
#define BY_WIDTH(name) gezi_q7681_8layer_m4_##name##_by_width
#include "arch/cortex_m4/ring16.tmpl.h"
