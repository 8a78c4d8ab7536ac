#include "generated/common/trinomial3457_constants.h"

#define CHOSEN(name) GEZI_KERNEL(trinomial3457, name)
#define PORTABLE(name) gezi_trinomial3457_portable_##name
#define HOLDS_KEYS 1
#include "kernels_trinomial.h"

void test_trinomial3457(void)
{
    test_trinomial();
}
