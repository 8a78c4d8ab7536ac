#define WORD_BITS 32
#include "arch/avx2/lanes.h"

#define SM3_KERNEL(name) gezi_sm3_avx2_##name
#include "hash/sm3_lanes.h"
