#include "curve/sm2.h"

#define FIELD(name) gezi_field_sm2_m4_##name
#include "arch/cortex_m4/field.h"

#define SM2_KERNEL(name) gezi_sm2_m4_##name
#include "curve/sm2_serial.h"
