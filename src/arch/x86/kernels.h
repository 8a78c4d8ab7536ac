/* What the AVX2 and AVX-512 back ends share: the contracts, and their helper functions. */
#pragma once

#include "arch/x86/convention.h"
#include "kernels/curve25519.h"
#include "kernels/e8.h"
#include "kernels/gaussian.h"
#include "kernels/keccak.h"
#include "kernels/ring16.h"
#include "kernels/ring32.h"
#include "kernels/rounding.h"
#include "kernels/sha2.h"
#include "kernels/sm2.h"
#include "kernels/sm3.h"
#include "kernels/trinomial.h"
#include "kernels/words.h"

/* Keccak in assembly. Each takes exactly as many states as its name says. */
GEZI_ASSEMBLY void gezi_keccak_bmi_x1(gezi_keccak_state *state);
GEZI_ASSEMBLY void gezi_keccak_avx2_x4(gezi_keccak_state *const states[]);
GEZI_ASSEMBLY void gezi_keccak_avx512_x1(gezi_keccak_state *state);
GEZI_ASSEMBLY void gezi_keccak_avx512_x4(gezi_keccak_state *const states[]);
GEZI_ASSEMBLY void gezi_keccak_avx512_x8(gezi_keccak_state *const states[]);
GEZI_ASSEMBLY void gezi_keccak_zen5_x1(gezi_keccak_state *state);
GEZI_ASSEMBLY void gezi_keccak_zen5_x8(gezi_keccak_state *const states[]);

/* SHA-2 without the SHA extensions: the rounds in general registers, or in AVX-512VL vectors. */
GEZI_ASSEMBLY gezi_sha256_compress gezi_sha256_bmi_compress;
GEZI_ASSEMBLY gezi_sha256_compress gezi_sha256_vl_compress;
GEZI_ASSEMBLY gezi_sha512_compress gezi_sha512_bmi_compress;
GEZI_ASSEMBLY gezi_sha512_compress gezi_sha512_vl_compress;

/*
 * A comb for one item without IFMA, where an addition costs more than reading a longer row. Row i
 * holds 1 to 16 times 32^i B. The start is the sum of the rows' last entries, as x, y, z and t.
 */
extern const gezi_curve25519_entry gezi_curve25519_wide_comb[51 * 16];
extern const gezi_u256 gezi_curve25519_wide_comb_start[4];

/* The curve kernels for four items in four AVX2 lanes. */
gezi_curve25519_ladder gezi_curve25519_four_ladder;
gezi_curve25519_base gezi_curve25519_four_base;
gezi_curve25519_powers gezi_curve25519_four_powers;

/* The curve kernels for eight items in eight lanes, and the decoding that can use them. */
gezi_curve25519_decode_with gezi_curve25519_avx2_decode_with_vartime;
gezi_curve25519_ladder gezi_curve25519_x8_ladder;
gezi_curve25519_base gezi_curve25519_x8_base;
gezi_curve25519_evaluate gezi_curve25519_x8_evaluate_vartime;
gezi_curve25519_powers gezi_curve25519_x8_powers;

/* The same kernels for one item. */
void gezi_curve25519_x4_ladder(gezi_curve25519_point *out, const gezi_u256 *scalar,
                               const gezi_u256 *u);
void gezi_curve25519_zen5_ladder(gezi_curve25519_point *out, const gezi_u256 *scalar,
                                 const gezi_u256 *u);
void gezi_curve25519_x8_base_alone(gezi_curve25519_point *out, const gezi_u256 *scalar);
void gezi_curve25519_x4_evaluate_vartime(gezi_curve25519_point *out,
                                         const gezi_curve25519_sum *terms);

/* For up to four values. */
gezi_curve25519_powers gezi_curve25519_x4_powers;

void gezi_sm2_x4_multiply(gezi_sm2_point *out, const gezi_u256 *scalar,
                          const gezi_sm2_affine *point);

/* Eight points as the IFMA kernels hold them, by coordinate, limb and lane. */
typedef struct __attribute__((may_alias)) {
    long long coordinate[3][5][8];
} gezi_sm2_lanes;

void gezi_sm2_x4_sum_of_four(gezi_sm2_point *out, const gezi_sm2_lanes *points);
