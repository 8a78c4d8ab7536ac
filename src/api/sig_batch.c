/* Batch verification. One verification fills the lanes already, so what items share is their key.
 */
#include "base/config.h"

#include <gezi/sig.h>

#include <string.h>

/* How many items from the first have its key, if that is worth preparing. */
static size_t run_length(const gezi_sig *sig, const gezi_sig_verify_item *items, size_t count)
{
    size_t length = 0;

    while (!GEZI_SMALL && sig != NULL && length < count && items[length].pk != NULL &&
           items[length].pk_len == sig->pk_len &&
           memcmp(items[length].pk, items[0].pk, sig->pk_len) == 0) {
        length++;
    }
    return length;
}

static GEZI_NOINLINE void verify_run(const gezi_sig *sig, gezi_sig_verify_item *items, size_t count)
{
    _Alignas(max_align_t) uint8_t key[gezi_sig_public_size(sig)];
    const gezi_status prepared =
        gezi_sig_prepare_public(sig, key, sizeof key, items->pk, items->pk_len);

    for (gezi_sig_verify_item *item = items; item < items + count; item++) {
        item->status =
            prepared != GEZI_OK
                ? prepared
                : gezi_sig_verify_prepared(item->signature, item->signature_len, item->msg,
                                           item->msg_len, item->ctx, item->ctx_len, key);
    }
}

gezi_status gezi_sig_verify_batch(const gezi_sig *sig, gezi_sig_verify_item *items, size_t count)
{
    if (items == NULL && count != 0) {
        return GEZI_ERR_ARGUMENT;
    }
    for (size_t done = 0; done < count;) {
        gezi_sig_verify_item *const item = &items[done];
        const size_t length = run_length(sig, item, count - done);

        if (length > 1) {
            verify_run(sig, item, length);
            done += length;
        } else {
            item->status =
                gezi_sig_verify(sig, item->signature, item->signature_len, item->msg, item->msg_len,
                                item->ctx, item->ctx_len, item->pk, item->pk_len);
            done++;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (items[i].status != GEZI_OK) {
            return items[i].status;
        }
    }
    return GEZI_OK;
}
