#include "lattice/t7681_constants.h"

#define CHOSEN(name) GEZI_KERNEL(t7681, name)
#define PORTABLE(name) gezi_t7681_portable_##name
#define HOLDS_KEYS 0
#include "kernels_trinomial.h"

void test_t7681(void)
{
    test_trinomial();
}
