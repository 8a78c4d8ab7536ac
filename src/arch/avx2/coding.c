#include "arch/avx2/vector.h"

#include "arch/simd/coding.tmpl.h"
