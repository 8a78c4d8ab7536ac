#include "arch/avx2/scan.h"
#include "arch/x86/kernels.h"

#if GEZI_PLAIN_FIELDS
#include "arch/portable/field_sm2.h"
#else
#include "arch/avx2/field_sm2_adx.h"
#endif

#define SM2_KERNEL(name) gezi_sm2_adx_##name
#include "arch/curve/sm2_serial.tmpl.h"
