#include "arch/avx512/vector.h"

#include "arch/x86/poly16.h"
