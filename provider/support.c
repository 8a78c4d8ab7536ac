/* Errors, counts and memory. */
#include "params.h"
#include "provider.h"

#include <stdarg.h>
#include <stdlib.h>

int fail(const provider *self, const char *format, ...)
{
    enum { THE_ONLY_REASON = 1 };
    va_list values;

    va_start(values, format);
    self->new_error(self->core);
    self->place_error(self->core, "gezi-provider", 0, "");
    self->word_error(self->core, THE_ONLY_REASON, format, values);
    va_end(values);
    return 0;
}

int passed(const provider *self, gezi_status status)
{
    return status == GEZI_OK || fail(self, "%s", gezi_status_message(status));
}

void count(provider *self, counter which)
{
    atomic_fetch_add_explicit(&self->counts[which], 1, memory_order_relaxed);
    if (self->shared_counts != NULL) {
        atomic_fetch_add_explicit(&self->shared_counts[which], 1, memory_order_relaxed);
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

int counted(provider *self, counter which, gezi_status status)
{
    count(self, which);
    warm_up_start(self);
    return passed(self, status);
}

int refuse(const provider *self, const char *what, const char *which)
{
    return fail(self, "Gezi lacks %s %s; ask for OpenSSL's own with -propquery provider=default",
                what, which);
}

/* To ignore a parameter could give another result than the caller asked for. */
int refuse_others(const provider *self, const OSSL_PARAM *params, const OSSL_PARAM *known)
{
    for (; params != NULL && params->key != NULL; params++) {
        if (find_param(known, params->key) == NULL) {
            return refuse(self, "the parameter", params->key);
        }
    }
    return 1;
}

void *allocate(const provider *self, size_t len)
{
    void *const memory = calloc(1, len);

    (void)passed(self, memory != NULL ? GEZI_OK : GEZI_ERR_MEMORY);
    return memory;
}

void release(void *memory, size_t len)
{
    if (memory != NULL) {
        gezi_wipe(memory, len);
        free(memory);
    }
}
