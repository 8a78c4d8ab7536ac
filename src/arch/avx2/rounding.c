#include "arch/avx2/vector.h"

#include "arch/x86/rounding.h"
