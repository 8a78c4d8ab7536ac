#include "arch/avx512/vector.h"

#include "arch/simd/coding.h"
