#include "arch/aarch64/vector.h"

#include "arch/simd/poly16.tmpl.h"
