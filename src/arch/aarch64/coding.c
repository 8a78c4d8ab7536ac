#include "arch/aarch64/vector.h"

#include "arch/simd/coding.tmpl.h"
