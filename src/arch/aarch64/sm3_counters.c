#define WORD_BITS 32
#include "arch/aarch64/lanes.h"

#define SM3_KERNEL(name) gezi_sm3_a64_##name
#include "hash/sm3_lanes.h"
