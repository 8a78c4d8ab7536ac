#include "lattice/q7681_constants.h"

#define SCALAR(name) gezi_q7681_rv_##name
#define VECTOR(name) gezi_q7681_rvv_##name
#include "arch/riscv/ring16.h"
