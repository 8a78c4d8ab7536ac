/* Random bytes from the platform's entropy source. */
#include "base/wipe.h"

gezi_status gezi_random(uint8_t *out, size_t out_len)
{
    if (out_len == 0) {
        return GEZI_OK;
    }
    if (out == NULL) {
        return GEZI_ERR_ARGUMENT;
    }
    if (gezi_platform_entropy(out, out_len) != 0) {
        gezi_wipe(out, out_len);
        return GEZI_ERR_ENTROPY;
    }
    return GEZI_OK;
}
