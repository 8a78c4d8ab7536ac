#include "arch/aarch64/vector.h"

#include "arch/simd/rounding.tmpl.h"
