/* The key from a DER certificate must be a part of it, and bytes after its end are refused. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len)
{
    EXACTLY(buffer, len + GEZI_SM2_PK_BYTES);
    gezi_key key;

    if (gezi_key_decode(&key, buffer, sizeof buffer, data, len, GEZI_KEY_PUBLIC) == GEZI_OK &&
        memmem(data, len, "--", 2) == NULL) {
        /* SM2's y may have been left out. */
        const bool is_sm2 = strcmp(key.algorithm, "SM2") == 0;
        EXACTLY(longer, len + 1);

        assert(key.kind == GEZI_KEY_PUBLIC);
        assert(memmem(data, len, key.raw + is_sm2, is_sm2 ? 32 : key.raw_len) != NULL);
        memcpy(longer, data, len);
        longer[len] = 'x';
        assert(gezi_key_decode(&key, buffer, sizeof buffer, longer, len + 1, GEZI_KEY_PUBLIC) !=
               GEZI_OK);
    }
    return 0;
}
