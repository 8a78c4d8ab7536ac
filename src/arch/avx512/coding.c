#include "arch/avx512/vector.h"

#include "arch/simd/coding.tmpl.h"
