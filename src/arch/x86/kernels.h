/* The kernels of the AVX2 and AVX-512 back ends. */
#pragma once

#include "hash/keccak.h"
#include "lattice/ring16.h"

/* Assembly. The wide ones take exactly as many states as their names say. */
void gezi_keccak_bmi_x1(gezi_keccak_state *state);
void gezi_keccak_avx2_x4(gezi_keccak_state *const states[]);
void gezi_keccak_avx512_x1(gezi_keccak_state *state);
void gezi_keccak_avx512_x4(gezi_keccak_state *const states[]);
void gezi_keccak_avx512_x8(gezi_keccak_state *const states[]);

gezi_keccak_permute gezi_keccak_avx2_permute, gezi_keccak_avx512_permute;
gezi_keccak_absorb gezi_keccak_avx2_absorb;

GEZI_POLY16_DECLARE(avx2);
GEZI_POLY16_DECLARE(avx512);
GEZI_RING16_DECLARE(q3329, avx2);
GEZI_RING16_DECLARE(q3329, avx512);
