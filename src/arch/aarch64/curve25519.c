#include "kernels/curve25519.h"

#include "arch/aarch64/field25519.h"
#include "arch/aarch64/scan.h"

#define KERNEL(name) gezi_curve25519_a64_##name
gezi_curve25519_decode_with KERNEL(decode_with_vartime);
#include "arch/curve/curve25519_serial.tmpl.h"
