#include "lattice/t3457_constants.h"

#define CHOSEN(name) GEZI_KERNEL(t3457, name)
#define PORTABLE(name) gezi_t3457_portable_##name
#define HOLDS_KEYS 1
#include "kernels_trinomial.h"

void test_t3457(void)
{
    test_trinomial();
}
