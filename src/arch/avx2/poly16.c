#include "arch/avx2/vector.h"

#include "arch/x86/poly16.h"
