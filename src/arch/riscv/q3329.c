#include "generated/common/q3329_constants.h"

#define SCALAR(name) gezi_q3329_rv_##name
#define VECTOR(name) gezi_q3329_rvv_##name
#include "arch/riscv/ring16.tmpl.h"
