/* The driver's KEM calls. Each takes the algorithm's name and then the inputs of the C call. */
#include "driver.h"

#include <string.h>

static const gezi_kem *kem_of(const field *in, size_t count, size_t inputs)
{
    const gezi_kem *const kem = gezi_kem_find(text_of(in[0]));

    CHECK(kem != NULL && (count - 1) % inputs == 0);
    return kem;
}

static void answer(gezi_status status, field first, field second)
{
    reply_status(status);
    reply(first);
    if (second.data != NULL) {
        reply(second);
    }
}

void kem_keygen(const field *in, size_t count)
{
    const gezi_kem *const kem = kem_of(in, count, 1);
    const field pk = output_field(kem->pk_len), sk = output_field(kem->sk_len);

    answer(gezi_kem_keygen_derand(kem, BUFFER(pk), BUFFER(sk), BUFFER(in[1])), pk, sk);
}

void kem_encaps(const field *in, size_t count)
{
    const gezi_kem *const kem = kem_of(in, count, 2);
    const field ct = output_field(kem->ct_len), ss = output_field(kem->ss_len);

    answer(gezi_kem_encaps_derand(kem, BUFFER(ct), BUFFER(ss), BUFFER(in[1]), BUFFER(in[2])), ct,
           ss);
}

void kem_decaps(const field *in, size_t count)
{
    const gezi_kem *const kem = kem_of(in, count, 2);
    const field ss = output_field(kem->ss_len);

    answer(gezi_kem_decaps(kem, BUFFER(ss), BUFFER(in[2]), BUFFER(in[1])), ss, (field){0});
}

void kem_public_key(const field *in, size_t count)
{
    const gezi_kem *const kem = kem_of(in, count, 1);
    const field pk = output_field(kem->pk_len);

    answer(gezi_kem_public_key(kem, BUFFER(pk), BUFFER(in[1])), pk, (field){0});
}

/* The prepared calls answer as the plain ones do, with the first failure of their two steps. */
void kem_encaps_prepared(const field *in, size_t count)
{
    const gezi_kem *const kem = kem_of(in, count, 2);
    const field ct = output_field(kem->ct_len), ss = output_field(kem->ss_len);
    const field key = {test_allocate_aligned(gezi_kem_public_size(kem)), gezi_kem_public_size(kem)};
    const gezi_status prepared = gezi_kem_prepare_public(kem, BUFFER(key), BUFFER(in[1]));
    const gezi_status used =
        gezi_kem_encaps_prepared_derand(BUFFER(ct), BUFFER(ss), key.data, BUFFER(in[2]));

    answer(prepared != GEZI_OK ? prepared : used, ct, ss);
}

void kem_decaps_prepared(const field *in, size_t count)
{
    const gezi_kem *const kem = kem_of(in, count, 2);
    const field ss = output_field(kem->ss_len);
    const field key = {test_allocate_aligned(gezi_kem_private_size(kem)),
                       gezi_kem_private_size(kem)};
    const gezi_status prepared = gezi_kem_prepare_private(kem, BUFFER(key), BUFFER(in[1]));
    const gezi_status used = gezi_kem_decaps_prepared(BUFFER(ss), BUFFER(in[2]), key.data);

    answer(prepared != GEZI_OK ? prepared : used, ss, (field){0});
}

/* A batch answers with its own status, and then as the plain call does for each item. */
void kem_keygen_batch(const field *in, size_t count)
{
    const gezi_kem *const kem = kem_of(in++, count--, 1);
    gezi_kem_keygen_item *const items = test_allocate_aligned(count * sizeof *items);

    for (size_t i = 0; i < count; i++) {
        const field pk = output_field(kem->pk_len), sk = output_field(kem->sk_len);

        items[i] = (gezi_kem_keygen_item){BUFFER(pk), BUFFER(sk), BUFFER(in[i]), GEZI_ERR_STATE};
    }
    reply_status(gezi_kem_keygen_batch(kem, items, count));
    for (size_t i = 0; i < count; i++) {
        answer(items[i].status, (field){items[i].pk, kem->pk_len},
               (field){items[i].sk, kem->sk_len});
    }
}

void kem_encaps_batch(const field *in, size_t count)
{
    const gezi_kem *const kem = kem_of(in++, count, 2);
    gezi_kem_encaps_item *const items = test_allocate_aligned(count / 2 * sizeof *items);

    for (size_t i = 0; i < count / 2; i++, in += 2) {
        const field ct = output_field(kem->ct_len), ss = output_field(kem->ss_len);

        items[i] = (gezi_kem_encaps_item){BUFFER(ct), BUFFER(ss), BUFFER(in[0]), BUFFER(in[1]),
                                          GEZI_ERR_STATE};
    }
    reply_status(gezi_kem_encaps_batch(kem, items, count / 2));
    for (size_t i = 0; i < count / 2; i++) {
        answer(items[i].status, (field){items[i].ct, kem->ct_len},
               (field){items[i].ss, kem->ss_len});
    }
}

void kem_decaps_batch(const field *in, size_t count)
{
    const gezi_kem *const kem = kem_of(in++, count, 2);
    gezi_kem_decaps_item *const items = test_allocate_aligned(count / 2 * sizeof *items);

    for (size_t i = 0; i < count / 2; i++, in += 2) {
        const field ss = output_field(kem->ss_len);

        items[i] = (gezi_kem_decaps_item){BUFFER(ss), BUFFER(in[1]), BUFFER(in[0]), GEZI_ERR_STATE};
    }
    reply_status(gezi_kem_decaps_batch(kem, items, count / 2));
    for (size_t i = 0; i < count / 2; i++) {
        answer(items[i].status, (field){items[i].ss, kem->ss_len}, (field){0});
    }
}

/*
 * Replies with a digest over that many rounds. Each round takes its coins from the next bytes of
 * SHAKE128, and also decapsulates a random ciphertext.
 */
void kem_accumulate(const field *in, size_t count)
{
    const gezi_kem *const kem = kem_of(in, count, 1);
    const field drawn = output_field(kem->seed_len + kem->coins_len + kem->ct_len),
                digest = output_field(32);
    const field pk = output_field(kem->pk_len), sk = output_field(kem->sk_len),
                ct = output_field(kem->ct_len);
    const field ss = output_field(kem->ss_len), rejection = output_field(kem->ss_len);
    const field outputs[] = {pk, sk, ct, ss, rejection};
    const uint8_t *const coins = drawn.data + kem->seed_len;
    gezi_hash_stream source, transcript;

    MUST(gezi_hash_init(&gezi_shake128, &source));
    MUST(gezi_hash_init(&gezi_shake128, &transcript));
    for (size_t round = 0; round < number_of(in[1]); round++) {
        MUST(gezi_hash_squeeze(BUFFER(drawn), &source));
        MUST(gezi_kem_keygen_derand(kem, BUFFER(pk), BUFFER(sk), drawn.data, kem->seed_len));
        MUST(
            gezi_kem_encaps_derand(kem, BUFFER(ct), BUFFER(ss), BUFFER(pk), coins, kem->coins_len));
        MUST(gezi_kem_decaps(kem, BUFFER(rejection), BUFFER(ct), BUFFER(sk)));
        CHECK(memcmp(rejection.data, BUFFER(ss)) == 0);
        MUST(gezi_kem_decaps(kem, BUFFER(rejection), coins + kem->coins_len, kem->ct_len,
                             BUFFER(sk)));
        for (size_t i = 0; i < GEZI_COUNT(outputs); i++) {
            MUST(gezi_hash_update(&transcript, BUFFER(outputs[i])));
        }
    }
    answer(gezi_hash_final(BUFFER(digest), &transcript), digest, (field){0});
}
