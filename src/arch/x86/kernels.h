/* The kernels of the AVX2 and AVX-512 back ends. */
#pragma once

/*
 * Two checkers cannot follow the curves' assembly, and get the portable fields in its place:
 * MemorySanitizer reports any secret operand of it, and Bochs 2.7 loses its carries.
 */
#if defined(GEZI_TAINT_MSAN) && !defined(GEZI_PLAIN_FIELDS)
#define GEZI_PLAIN_FIELDS 1
#elif !defined(GEZI_PLAIN_FIELDS)
#define GEZI_PLAIN_FIELDS 0
#endif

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

/* Assembly. The wide ones take exactly as many states as their names say. */
void gezi_keccak_bmi_x1(gezi_keccak_state *state);
void gezi_keccak_avx2_x4(gezi_keccak_state *const states[]);
void gezi_keccak_avx512_x1(gezi_keccak_state *state);
void gezi_keccak_avx512_x4(gezi_keccak_state *const states[]);
void gezi_keccak_avx512_x8(gezi_keccak_state *const states[]);

gezi_keccak_permute gezi_keccak_avx2_permute, gezi_keccak_avx512_permute;
gezi_keccak_absorb gezi_keccak_avx2_absorb;

gezi_sha256_compress gezi_sha256_x86_compress; /* needs the SHA extensions */

#define GEZI_X86_DECLARE(LIST, family)                                                             \
    LIST(GEZI_DECLARE, gezi_##family##_avx2) LIST(GEZI_DECLARE, gezi_##family##_avx512)

/* The table of a family whose kernels both back ends replace. */
#define GEZI_X86_TABLE(LIST, family)                                                               \
    {                                                                                              \
        [GEZI_PORTABLE] = {LIST(GEZI_ENTRY, gezi_##family##_portable)},                            \
        [GEZI_AVX2] = {LIST(GEZI_ENTRY, gezi_##family##_avx2)},                                    \
        [GEZI_AVX512] = {LIST(GEZI_ENTRY, gezi_##family##_avx512)},                                \
    }

GEZI_X86_DECLARE(GEZI_POLY16, poly16)
GEZI_X86_DECLARE(GEZI_RING16, q3329)
GEZI_X86_DECLARE(GEZI_RING16, q7681_8layer)
GEZI_X86_DECLARE(GEZI_RING16, q7681_7layer)
GEZI_X86_DECLARE(GEZI_TRINOMIAL_KEY, trinomial3457)
GEZI_X86_DECLARE(GEZI_TRINOMIAL_KEY, trinomial3457_radix3)
GEZI_X86_DECLARE(GEZI_TRINOMIAL, trinomial7681)
GEZI_X86_DECLARE(GEZI_E8, e8)
GEZI_X86_DECLARE(GEZI_SM3, sm3)
GEZI_X86_DECLARE(GEZI_CODING, coding)
GEZI_X86_DECLARE(GEZI_RING32, q8380417)
GEZI_X86_DECLARE(GEZI_ROUNDING, rounding)
GEZI_X86_DECLARE(GEZI_GAUSSIAN, gaussian)

extern const gezi_word_kernels gezi_words16_avx2, gezi_words32_avx2, gezi_words64_avx2,
    gezi_words16_avx512, gezi_words32_avx512, gezi_words52_avx512, gezi_words64_avx512;

GEZI_CURVE25519(GEZI_DECLARE, gezi_curve25519_adx)
GEZI_CURVE25519(GEZI_DECLARE, gezi_curve25519_avx512)
gezi_curve25519_decode_with gezi_curve25519_adx_decode_with_vartime;
gezi_curve25519_ladder gezi_curve25519_x8_ladder;
gezi_curve25519_base gezi_curve25519_x8_base;
gezi_curve25519_recommit gezi_curve25519_x8_recommit_vartime;
gezi_curve25519_powers gezi_curve25519_x8_powers;

/* The same kernels for one item. */
void gezi_curve25519_x4_ladder(gezi_curve25519_point *out, const gezi_u256 *scalar,
                               const gezi_u256 *u);
void gezi_curve25519_x8_base_alone(gezi_curve25519_point *out, const gezi_u256 *scalar);
void gezi_curve25519_x4_recommit_vartime(gezi_curve25519_point *out, const gezi_u256 *s,
                                         const gezi_u256 *k, const gezi_curve25519_point *a);

GEZI_SM2(GEZI_DECLARE, gezi_sm2_adx)
gezi_sm2_base gezi_sm2_avx512_base, gezi_sm2_avx512_base_vartime;
gezi_sm2_multiply gezi_sm2_avx512_multiply;
void gezi_sm2_x4_multiply(gezi_sm2_point *out, const gezi_u256 *scalar,
                          const gezi_sm2_affine *point);

/* Eight points as the IFMA kernels hold them, by coordinate, limb and lane. */
typedef struct __attribute__((may_alias)) {
    long long coordinate[3][5][8];
} gezi_sm2_lanes;

void gezi_sm2_x4_sum_of_four(gezi_sm2_point *out, const gezi_sm2_lanes *points);
