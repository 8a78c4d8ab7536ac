#include "lattice/s7681_constants.h"

#define CHOSEN(name) GEZI_KERNEL(s7681, name)
#define PORTABLE(name) gezi_s7681_portable_##name
#include "kernels_ring16.h"

void test_s7681(void)
{
    test_ring16();
}
