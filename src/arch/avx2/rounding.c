#include "arch/avx2/vector.h"

#include "arch/simd/rounding.tmpl.h"
