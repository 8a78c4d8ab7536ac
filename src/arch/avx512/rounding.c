#include "arch/avx512/vector.h"

#include "arch/x86/rounding.h"
