#include "lattice/q7681_constants.h"

#define CHOSEN(name) GEZI_KERNEL(q7681, name)
#define PORTABLE(name) gezi_q7681_portable_##name
#include "kernels_ring16.h"

void test_q7681(void)
{
    test_ring16();
}
