#include "arch/avx512/vector.h"

#include "arch/simd/poly16.tmpl.h"
