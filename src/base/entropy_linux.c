/* Alone in its object, so that a program's own gezi_platform_entropy replaces it at link time. */
#include <gezi/common.h>

#include <errno.h>
#include <sys/random.h>

int gezi_platform_entropy(uint8_t *out, size_t len)
{
    while (len > 0) {
        const ssize_t got = getrandom(out, len, 0);

        if (got > 0) {
            out += got;
            len -= (size_t)got;
        } else if (got == 0 || errno != EINTR) {
            return -1;
        }
    }
    return 0;
}
