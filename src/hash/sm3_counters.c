#define WORD_BITS 32
#include "base/lanes_portable.h"

#define SM3_KERNEL(name) gezi_sm3_portable_##name
#include "hash/sm3_lanes.h"
