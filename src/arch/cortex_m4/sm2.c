#include "kernels/sm2.h"

#define FIELD(name) gezi_field_sm2_m4_##name
#include "arch/cortex_m4/field.tmpl.h"

#define KERNEL(name) gezi_sm2_m4_##name
#include "arch/curve/sm2_serial.tmpl.h"
