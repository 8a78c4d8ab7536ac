#include "arch/avx2/scan.h"
#include "arch/x86/kernels.h"

#if GEZI_PLAIN_FIELDS
#include "arch/portable/field25519.h"
#else
#include "arch/avx2/field25519_adx.h"
#endif

#define KERNEL(name) gezi_curve25519_avx2_##name
#include "arch/curve/curve25519_serial.tmpl.h"
