#include "generated/common/trinomial7681_constants.h"

#define CHOSEN(name) GEZI_KERNEL(trinomial7681, name)
#define PORTABLE(name) gezi_trinomial7681_portable_##name
#define HOLDS_KEYS 0
#include "kernels_trinomial.h"

void test_trinomial7681(void)
{
    test_trinomial();
}
