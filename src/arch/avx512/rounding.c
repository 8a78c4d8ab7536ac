#include "arch/avx512/vector.h"

#include "arch/simd/rounding.tmpl.h"
