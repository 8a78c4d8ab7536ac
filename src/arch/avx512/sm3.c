#define WORD_BITS 32
#include "arch/avx512/lanes.h"

#define SM3_KERNEL(name) gezi_sm3_avx512_##name
#include "hash/sm3_lanes.h"
