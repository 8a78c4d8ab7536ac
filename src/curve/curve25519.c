#include "curve/curve25519.h"

#include "curve/field25519.h"

#define CURVE_KERNEL(name) gezi_curve25519_portable_##name
#include "curve/curve25519_serial.h"
