/*
 * Curve25519 on the Cortex-M4. The shared formulas pass field elements by value, and the copies
 * take much stack. So X25519 has its own ladder and inversion here, which work in place.
 */
#include "kernels/curve25519.h"

#define FIELD(name) gezi_field25519_m4_##name
#include "arch/cortex_m4/field.tmpl.h"

static gezi_curve25519_ladder serial_ladder __attribute__((unused));
static gezi_curve25519_encode serial_encode GEZI_NOINLINE;
gezi_curve25519_decode_with gezi_curve25519_m4_decode_with_vartime;

#define KERNEL(name) gezi_curve25519_m4_##name
#define X25519_KERNEL(name) serial_##name
#include "arch/curve/curve25519_serial.tmpl.h"

static GEZI_NOINLINE void copy_if(fe *out, const fe *in, gezi_limb mask)
{
    EACH_LIMB (i) {
        out->limb[i] ^= mask & (out->limb[i] ^ in->limb[i]);
    }
}

/* The step of arch/curve/formulas25519.tmpl.h, with the point's y as one of two temporaries. */
void gezi_curve25519_m4_ladder(gezi_curve25519_point *out, const gezi_u256 *scalars,
                               const gezi_u256 *u, size_t count)
{
    for (; count != 0; count--, out++, scalars++, u++) {
        fe *const x2 = &out->x, *const z2 = &out->z, *const a = &out->y;
        fe x3 = *u, z3 = {{1}}, c;

        *out = (gezi_curve25519_point){.x = {{1}}};
        for (size_t i = 255; i-- > 0;) {
            const gezi_limb swap =
                gezi_limb_mask(scalar_bit(scalars, i) ^ scalar_bit(scalars, i + 1));

            FIELD(add)(a, x2, z2);
            FIELD(sub)(z2, x2, z2); /* b */
            FIELD(add)(&c, &x3, &z3);
            FIELD(sub)(&z3, &x3, &z3); /* d */
            FIELD(mul)(&x3, &z3, a);
            FIELD(mul)(x2, &c, z2);
            copy_if(a, &c, swap);
            copy_if(z2, &z3, swap);
            FIELD(sub)(&z3, &x3, x2);
            FIELD(add)(&x3, &x3, x2);
            FIELD(square)(&x3, &x3);
            FIELD(square)(&z3, &z3);
            FIELD(mul)(&z3, &z3, u);
            FIELD(square)(a, a);
            FIELD(square)(z2, z2);
            FIELD(mul)(x2, a, z2);
            FIELD(sub)(&c, a, z2); /* e */
            FIELD(mul_a24)(z2, &c);
            FIELD(add)(z2, z2, a);
            FIELD(mul)(z2, z2, &c);
        }
        copy_if(x2, &x3, gezi_limb_mask(scalar_bit(scalars, 0)));
        copy_if(z2, &z3, gezi_limb_mask(scalar_bit(scalars, 0)));
    }
}

/* a = a^(2^count) b. */
static void shift_in(fe *a, size_t count, const fe *b)
{
    for (size_t i = 0; i < count; i++) {
        FIELD(square)(a, a);
    }
    FIELD(mul)(a, a, b);
}

/* x z^(p - 2), whose exponent is 250 ones and then 01011. A z of 0 gives 0. */
static GEZI_NOINLINE void encode_u(uint8_t *out, const gezi_curve25519_point *ratio)
{
    fe power = ratio->z, before;

    for (size_t bit = 7; bit-- > 0;) {
        before = power;
        shift_in(&power, 250 >> (bit + 1), &before);
        if ((250 >> bit & 1) != 0) {
            shift_in(&power, 1, &ratio->z);
        }
    }
    shift_in(&power, 2, &ratio->z);
    shift_in(&power, 2, &ratio->z);
    shift_in(&power, 1, &ratio->z);
    shift_in(&power, 0, &ratio->x);
    /* That product is below 2p. */
    before = power;
    copy_if(&power, &before, ~gezi_limb_mask(gezi_u256_sub(&before, p.value)));
    gezi_u256_store(out, power);
}

void gezi_curve25519_m4_encode(gezi_bytes32 *out, const gezi_curve25519_point *points,
                               gezi_curve25519_form form, size_t count)
{
    if (form == GEZI_AS_U_OF_LADDER && count == 1) {
        encode_u(*out, points);
    } else {
        serial_encode(out, points, form, count);
    }
}
