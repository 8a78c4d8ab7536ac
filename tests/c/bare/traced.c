/* The test cases of secrets.h, for tests/support/traces.py to call one by one in an emulator. */
#include "../secrets.h"

secret_case test_case;
bool wipes_interrupt_frames;

/* The test sets the label, so that the coins which a call draws are a secret like any other. */
int __wrap_gezi_platform_entropy(uint8_t *out, size_t len)
{
    fill_coins((secret){out, len});
    return 0;
}

size_t __real_gezi_interrupt_depth(void);

/* Without the room for an interrupt, a wipe that is too shallow shows. */
size_t __wrap_gezi_interrupt_depth(void)
{
    return wipes_interrupt_frames ? __real_gezi_interrupt_depth() : 0;
}

void test_main(void)
{
}
