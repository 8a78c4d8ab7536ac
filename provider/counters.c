#include "counters.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { FILE_LEN = COUNTERS * sizeof(uint64_t) };

bool counters_map(provider *self, const char *path)
{
    const int file = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NOCTTY | O_NONBLOCK);
    struct stat status;
    void *words = MAP_FAILED;

    if (file >= 0) {
        if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == FILE_LEN) {
            words = mmap(NULL, FILE_LEN, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        }
        close(file);
    }
    self->shared_words = words != MAP_FAILED ? words : NULL;
    return self->shared_words != NULL;
}

void counters_unmap(provider *self)
{
    if (self->shared_words != NULL) {
        munmap(self->shared_words, FILE_LEN);
    }
}

/*
 * Accessing the mapping raises SIGBUS if someone has truncated the file. So only the kernel
 * accesses it, in futex calls that wake no thread: they add or compare atomically, and return
 * EFAULT for a truncated file. Using write() instead would need an open descriptor, which a daemon
 * may close and reuse.
 */
static bool add_one(uint32_t *word)
{
    const uint32_t add = FUTEX_OP(FUTEX_OP_ADD, 1, FUTEX_OP_CMP_EQ, 0);

    return syscall(SYS_futex, word, FUTEX_WAKE_OP_PRIVATE, 0, 0L, word, add) >= 0;
}

static bool is_zero(uint32_t *word)
{
    return syscall(SYS_futex, word, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0L, word, 0) >= 0;
}

/* Futexes have 32 bits, so a 64-bit counter is incremented as two halves, with a carry. */
static void count_in_file(uint32_t halves[2])
{
    const size_t low = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    const int error = errno;

    if (add_one(&halves[low]) && is_zero(&halves[low])) {
        (void)add_one(&halves[1 - low]);
    }
    errno = error; /* libssl's callers read errno after a handshake */
}

void count(provider *self, counter which)
{
    atomic_fetch_add_explicit(&self->counts[which], 1, memory_order_relaxed);
    if (self->shared_words != NULL) {
        count_in_file(self->shared_words + 2 * (size_t)which);
    }
}

uint64_t operations_so_far(const provider *self)
{
    uint64_t sum = 0;

    for (counter which = COUNT_KEYGEN; which <= COUNT_VERIFY; which++) {
        sum += self->counts[which];
    }
    return sum;
}
