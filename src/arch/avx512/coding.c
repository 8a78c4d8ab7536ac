#include "arch/avx512/vector.h"

#include "arch/x86/coding.h"
