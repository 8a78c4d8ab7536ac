#include "generated/common/q7681_8layer_constants.h"

#define SCALAR(name) gezi_q7681_8layer_rv_##name
#define VECTOR(name) gezi_q7681_8layer_rvv_##name
#include "arch/riscv/ring16.tmpl.h"
