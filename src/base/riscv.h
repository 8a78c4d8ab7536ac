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
