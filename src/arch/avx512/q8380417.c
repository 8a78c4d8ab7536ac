#include "arch/avx512/vector.h"
#include "generated/avx512/q8380417_tables.h"
#include "generated/common/q8380417_constants.h"
#include "generated/portable/q8380417_tables.h"

#define RING_KERNEL(name) KERNEL(q8380417, name)
#define PORTABLE_RING_KERNEL(name) gezi_q8380417_portable_##name
#include "arch/x86/products32.tmpl.h"
#include "arch/x86/uniform32.tmpl.h"

#include "arch/simd/ring32.tmpl.h"
