/* The test cases of secrets.h, for tests/support/traces.py to call one by one in an emulator. */
#include "../secrets.h"

secret_case test_case;
bool wipes_interrupt_frames;

/*
 * The tracer changes entropy_label between runs, so the coins that a call draws differ like any
 * other secret.
 */
int __wrap_gezi_platform_entropy(uint8_t *out, size_t len)
{
    fill_coins((secret){out, len});
    return 0;
}

size_t __real_gezi_interrupt_depth(void);

/*
 * The allowance for an interrupt's frame would hide a wipe that is too shallow, so it is normally
 * left out.
 */
size_t __wrap_gezi_interrupt_depth(void)
{
    return wipes_interrupt_frames ? __real_gezi_interrupt_depth() : 0;
}

void test_main(void)
{
}
