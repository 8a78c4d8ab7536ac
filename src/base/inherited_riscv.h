/*
 * Which back end serves each RISC-V kernel. A family names the highest that has any of its kernels,
 * and then the kernels that a back end takes from the one below. The portable loops over packed
 * fields are compiled for each width here, so the scalar back end keeps them.
 */
#pragma once

#define GEZI_UP_TO_PORTABLE(family, name) gezi_##family##_portable_##name
#define GEZI_UP_TO_RVV(family, name)                                                               \
    (GEZI_CHOSEN == GEZI_RVV  ? gezi_##family##_rvv_##name                                         \
     : GEZI_CHOSEN == GEZI_RV ? gezi_##family##_rv_##name                                          \
                              : gezi_##family##_portable_##name)
#define GEZI_ONLY_RVV(family, name)                                                                \
    (GEZI_CHOSEN == GEZI_RVV ? gezi_##family##_rvv_##name : gezi_##family##_portable_##name)

#define GEZI_SERVES_e8 GEZI_UP_TO_PORTABLE
#define GEZI_SERVES_gaussian GEZI_UP_TO_PORTABLE
#define GEZI_SERVES_rounding GEZI_UP_TO_PORTABLE
#define GEZI_SERVES_q7681_7layer GEZI_UP_TO_PORTABLE
#define GEZI_SERVES_sha256 GEZI_UP_TO_PORTABLE
#define GEZI_SERVES_sm3 GEZI_UP_TO_PORTABLE
#define GEZI_SERVES_coding GEZI_ONLY_RVV
#define GEZI_SERVES_poly16 GEZI_UP_TO_RVV
#define GEZI_SERVES_keccak GEZI_UP_TO_RVV
#define GEZI_SERVES_q3329 GEZI_UP_TO_RVV
#define GEZI_SERVES_q7681_8layer GEZI_UP_TO_RVV
#define GEZI_SERVES_q8380417 GEZI_UP_TO_RVV
#define GEZI_SERVES_trinomial3457 GEZI_UP_TO_RVV
#define GEZI_SERVES_trinomial3457_radix3 GEZI_UP_TO_RVV
#define GEZI_SERVES_trinomial7681 GEZI_UP_TO_RVV

#define gezi_q3329_rv_import gezi_q3329_portable_import
#define gezi_q3329_rv_encode gezi_q3329_portable_encode
#define gezi_q3329_rv_decompress gezi_q3329_portable_decompress
#define gezi_q7681_8layer_rv_import gezi_q7681_8layer_portable_import
#define gezi_q7681_8layer_rv_encode gezi_q7681_8layer_portable_encode
#define gezi_q7681_8layer_rv_decompress gezi_q7681_8layer_portable_decompress
#define gezi_trinomial3457_rv_invert gezi_trinomial3457_portable_invert
#define gezi_trinomial3457_rv_import gezi_trinomial3457_portable_import
#define gezi_trinomial3457_rv_export gezi_trinomial3457_portable_export
#define gezi_trinomial3457_rv_encode gezi_trinomial3457_portable_encode
#define gezi_trinomial3457_radix3_rv_invert gezi_trinomial3457_radix3_portable_invert
#define gezi_trinomial3457_radix3_rv_import gezi_trinomial3457_radix3_portable_import
#define gezi_trinomial3457_radix3_rv_export gezi_trinomial3457_radix3_portable_export
#define gezi_trinomial3457_radix3_rv_encode gezi_trinomial3457_radix3_portable_encode
#define gezi_keccak_rvv_absorb gezi_keccak_rv_absorb
#define gezi_q8380417_rvv_uniform_vartime gezi_q8380417_rv_uniform_vartime
#define gezi_q3329_rvv_encode gezi_q3329_rv_encode
#define gezi_q7681_8layer_rvv_encode gezi_q7681_8layer_rv_encode
#define gezi_trinomial3457_rvv_invert gezi_trinomial3457_rv_invert
#define gezi_trinomial3457_rvv_import gezi_trinomial3457_rv_import
#define gezi_trinomial3457_rvv_export gezi_trinomial3457_rv_export
#define gezi_trinomial3457_rvv_encode gezi_trinomial3457_rv_encode
#define gezi_trinomial3457_rvv_multiply_packed gezi_trinomial3457_rv_multiply_packed
#define gezi_trinomial3457_radix3_rvv_invert gezi_trinomial3457_radix3_rv_invert
#define gezi_trinomial3457_radix3_rvv_import gezi_trinomial3457_radix3_rv_import
#define gezi_trinomial3457_radix3_rvv_export gezi_trinomial3457_radix3_rv_export
#define gezi_trinomial3457_radix3_rvv_encode gezi_trinomial3457_radix3_rv_encode
#define gezi_trinomial3457_radix3_rvv_multiply_packed gezi_trinomial3457_radix3_rv_multiply_packed
#define gezi_coding_rvv_pack32 gezi_coding_portable_pack32
#define gezi_poly16_rvv_crt gezi_poly16_portable_crt
#define gezi_poly16_rv_add gezi_poly16_portable_add
#define gezi_poly16_rv_sub gezi_poly16_portable_sub
#define gezi_poly16_rv_crt gezi_poly16_portable_crt
