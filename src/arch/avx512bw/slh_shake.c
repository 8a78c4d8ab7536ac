#include "arch/x86/convention.h"
#include "kernels/slh.h"

#define LANES 8
#define STRIDE LANES

/* Assembly, for the n in its name. */
typedef GEZI_ASSEMBLY void fixed_n(uint64_t block[][STRIDE], size_t steps);
fixed_n gezi_keccak_avx512_steps16, gezi_keccak_avx512_steps24, gezi_keccak_avx512_steps32;
fixed_n gezi_keccak_zen5_steps16, gezi_keccak_zen5_steps24, gezi_keccak_zen5_steps32;

#define FORM(name) (gezi_cpu_get().zen5 ? gezi_keccak_zen5_##name : gezi_keccak_avx512_##name)

#define CHAINS gezi_slh_shake_avx512bw_chains
#define STEPS(block, n, steps)                                                                     \
    ((n) == 16 ? FORM(steps16) : (n) == 24 ? FORM(steps24) : FORM(steps32))(block, steps)
#include "arch/simd/slh_shake.tmpl.h"
