#include "generated/common/q7681_7layer_constants.h"

#define CHOSEN(name) GEZI_KERNEL(q7681_7layer, name)
#define PORTABLE(name) gezi_q7681_7layer_portable_##name
#include "kernels_ring16.h"

void test_q7681_7layer(void)
{
    test_ring16();
}
