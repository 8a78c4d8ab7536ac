#include "schemes/x25519/x25519.h"

void gezi_x25519_multiply(uint8_t *const out[], const uint8_t *const scalars[],
                          const uint8_t *const peers[], size_t count, gezi_stack_mark *mark)
{
    gezi_u256 clamped[GEZI_CURVE_GROUP], u[GEZI_CURVE_GROUP];
    gezi_curve25519_point points[GEZI_CURVE_GROUP];
    gezi_bytes32 encoded[GEZI_CURVE_GROUP];

    gezi_stack_note_below(mark, peers != NULL ? GEZI_LADDER_STACK : GEZI_CURVE_STACK);
    for (size_t n = 0; n < count; n++) {
        clamped[n] = gezi_clamped(scalars[n]);
        if (peers != NULL) {
            u[n] = gezi_u256_load(peers[n]);
            u[n].limb[GEZI_LIMBS - 1] &= (gezi_limb)-1 >> 1;
        }
    }
    if (peers != NULL) {
        GEZI_KERNEL(curve25519, ladder)(points, clamped, u, count);
    } else {
        /*
         * Multiplying the base point is faster on the equivalent Edwards curve, which has a table.
         */
        GEZI_KERNEL(curve25519, base)(points, clamped, count);
    }
    GEZI_KERNEL(curve25519, encode)(
        encoded, points, peers != NULL ? GEZI_AS_U_OF_LADDER : GEZI_AS_U_OF_EDWARDS, count);
    for (size_t n = 0; n < count; n++) {
        memcpy(out[n], encoded[n], sizeof encoded[n]);
    }
}
