#include "generated/common/q3329_constants.h"

#define CHOSEN(name) GEZI_KERNEL(q3329, name)
#define PORTABLE(name) gezi_q3329_portable_##name
#include "kernels_ring16.h"

void test_q3329(void)
{
    test_ring16();
}
