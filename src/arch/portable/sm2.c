#include "arch/portable/field_sm2.h"

#define SM2_KERNEL(name) gezi_sm2_portable_##name
#include "arch/curve/sm2_serial.tmpl.h"
