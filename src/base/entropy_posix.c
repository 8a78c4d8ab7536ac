/* For macOS and the BSDs. Alone in its object, so that a program's own function replaces it. */
#include <gezi/common.h>

#include <unistd.h>
#ifdef __APPLE__
#include <sys/random.h>
#endif

int gezi_platform_entropy(uint8_t *out, size_t len)
{
    enum { MOST = 256 }; /* getentropy refuses more */

    while (len > 0) {
        const size_t part = len < MOST ? len : MOST;

        if (getentropy(out, part) != 0) {
            return -1;
        }
        out += part;
        len -= part;
    }
    return 0;
}
