#include "arch/aarch64/field_sm2.h"
#include "arch/aarch64/scan.h"

#define KERNEL(name) gezi_sm2_a64_##name
#include "arch/curve/sm2_serial.tmpl.h"

gezi_u256 gezi_sm2_a64_scalar_product(const gezi_u256 *a, const gezi_u256 *b)
{
    return reduced_modulo_n(a == b ? wide_square(*a) : wide_product(*a, *b));
}
