/* Alone in its object, so that a program's own gezi_platform_entropy replaces it at link time. */
#include <gezi/common.h>

#include <windows.h>

#include <bcrypt.h>

int gezi_platform_entropy(uint8_t *out, size_t len)
{
    enum { MOST = 1 << 30 }; /* a ULONG has 32 bits */

    while (len > 0) {
        const ULONG part = len < MOST ? (ULONG)len : MOST;

        if (!BCRYPT_SUCCESS(BCryptGenRandom(NULL, out, part, BCRYPT_USE_SYSTEM_PREFERRED_RNG))) {
            return -1;
        }
        out += part;
        len -= part;
    }
    return 0;
}
