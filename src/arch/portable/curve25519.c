#include "kernels/curve25519.h"

#include "arch/portable/field25519.h"

#define CURVE_KERNEL(name) gezi_curve25519_portable_##name
#include "arch/curve/curve25519_serial.tmpl.h"
