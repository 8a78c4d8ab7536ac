#include "arch/avx2/vector.h"

#include "arch/simd/poly16.tmpl.h"
