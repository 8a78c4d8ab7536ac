#include "lattice/t3457x3_constants.h"

#define CHOSEN(name) GEZI_KERNEL(t3457x3, name)
#define PORTABLE(name) gezi_t3457x3_portable_##name
#define HOLDS_KEYS 1
#include "kernels_trinomial.h"

void test_t3457x3(void)
{
    test_trinomial();
}
