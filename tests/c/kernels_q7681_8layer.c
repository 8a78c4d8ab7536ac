#include "generated/common/q7681_8layer_constants.h"

#define CHOSEN(name) GEZI_KERNEL(q7681_8layer, name)
#define PORTABLE(name) gezi_q7681_8layer_portable_##name
#include "kernels_ring16.h"

void test_q7681_8layer(void)
{
    test_ring16();
}
