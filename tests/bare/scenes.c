/* The scenes of secrets.h, for tests/support/scenes.py to call one by one in an emulator. */
#include "../c/secrets.h"

secret_scene scene;
size_t entropy_label;

/* The test sets the label, so that the coins which a call draws are a secret like any other. */
int __wrap_gezi_platform_entropy(uint8_t *out, size_t len)
{
    fill_secret((secret){out, len}, entropy_label++);
    return 0;
}

void test_main(void)
{
}
