/*
 * The extensions whose kernels are built in. Linux gets all, and chooses at run time. Bare metal
 * gets those that -march names. Assembly includes this too.
 */
#pragma once

#if defined(__linux__) || defined(__riscv_zbb)
#define GEZI_RISCV_ZBB 1
#else
#define GEZI_RISCV_ZBB 0
#endif

#if defined(__linux__) || defined(__riscv_zve64x)
#define GEZI_RISCV_VECTORS 1
#else
#define GEZI_RISCV_VECTORS 0
#endif

/* Zve64x alone allows vectors of 64 bits. Linux reports only the V extension, which has 128. */
#if !defined(__linux__) && defined(__riscv_zve64x) && __riscv_v_min_vlen < 128
#error "Gezi's vector kernels need VLEN >= 128: add _zvl128b to -march, or remove _zve64x"
#endif
