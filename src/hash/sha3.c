/* The functions of FIPS 202, section 6. */
#include "hash/hash.h"
#include "hash/sponge.h"

_Static_assert(sizeof(gezi_stream) <= GEZI_HASH_STATE_BYTES, "a stream must fit");

static void init(void *state, const gezi_hash *hash)
{
    const gezi_sponge_mode mode = {(uint8_t)hash->block_len,
                                   hash->digest_len == 0 ? GEZI_SHAKE_SUFFIX : GEZI_SHA3_SUFFIX};

    gezi_stream_open(state, mode, NULL, 0);
}

static void update(void *state, const uint8_t *msg, size_t len)
{
    gezi_stream_feed(NULL, state, msg, len);
}

static void output(void *state, uint8_t *out, size_t len)
{
    gezi_stream_draw(NULL, state, out, len);
}

static const struct gezi_hash_scheme sha3 = {init, update, output};

const gezi_hash gezi_sha3_256 = {"SHA3-256", "standard", 32, GEZI_SHA3_256_RATE, &sha3};
const gezi_hash gezi_sha3_512 = {"SHA3-512", "standard", 64, GEZI_SHA3_512_RATE, &sha3};
const gezi_hash gezi_shake128 = {"SHAKE128", "standard", 0, GEZI_SHAKE128_RATE, &sha3};
const gezi_hash gezi_shake256 = {"SHAKE256", "standard", 0, GEZI_SHAKE256_RATE, &sha3};
