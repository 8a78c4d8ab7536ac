/* Algorithm numbers are those of FIPS 203. */
#include "gezi_mlwe.h"

#include <gezi/gezi.h>

#include <stdbool.h>
#include <string.h>

enum { COMMAND, STATUS };
enum { KEYGEN = 1, ENCRYPT = 2, DECRYPT = 3, CLEAR = 5 };
enum { BUSY = 1, FLAGS = 6, MOST_POLLS = 100000 };
enum { Q = 3329, POLY = 384, MOST_K = 4, MOST_NOISE = 192 };

/*
 * All that a call holds, so that one wipe ends it.
 * After a failure, later steps change no verdict.
 */
typedef struct {
    const gezi_mlwe_bus *bus;
    size_t k, len;
    gezi_status status;
    gezi_hash_stream hash;
    uint8_t packet[(MOST_K + 1) * (MOST_K * POLY + 2 * MOST_NOISE)];
    uint8_t answer[GEZI_ML_KEM_1024_CT_BYTES];
    uint8_t seeds[64], message[64], rejection[32];
} call;

static void note(call *self, gezi_status status)
{
    self->status = self->status == GEZI_OK ? status : self->status;
}

static void absorb(call *self, const gezi_hash *hash, const uint8_t *a, size_t a_len,
                   const uint8_t *b, size_t b_len)
{
    note(self, gezi_hash_init(hash, &self->hash));
    note(self, gezi_hash_update(&self->hash, a, a_len));
    note(self, gezi_hash_update(&self->hash, b, b_len));
}

static void digest(call *self, uint8_t *out, size_t len)
{
    note(self, gezi_hash_final(out, len, &self->hash));
}

static uint8_t *extend(call *self, size_t len)
{
    self->len += len;
    return self->packet + self->len - len;
}

static void append_noise(call *self, const uint8_t seed[32], size_t nonce, bool is_eta_1)
{
    const size_t len = is_eta_1 && self->k == 2 ? MOST_NOISE : 128;

    absorb(self, &gezi_shake256, seed, 32, &(uint8_t){(uint8_t)nonce}, 1);
    digest(self, extend(self, len), len);
}

static unsigned field_at(const uint8_t *bytes, size_t i)
{
    return (unsigned)(bytes[3 * i / 2] | bytes[3 * i / 2 + 1] << 8) >> 4 * (i % 2) & 0xFFF;
}

/* SampleNTT (Algorithm 7), packed. */
static void append_entry(call *self, const uint8_t rho[32], size_t row, size_t column)
{
    uint8_t *const out = memset(extend(self, POLY), 0, POLY), block[168];

    absorb(self, &gezi_shake128, rho, 32, (uint8_t[]){(uint8_t)column, (uint8_t)row}, 2);
    for (size_t kept = 0; kept < 256 && self->status == GEZI_OK;) {
        note(self, gezi_hash_squeeze(block, sizeof block, &self->hash));
        for (size_t i = 0; i < 8 * sizeof block / 12 && kept < 256; i++) {
            const unsigned shifted = field_at(block, i) << 4 * (kept % 2);

            if (field_at(block, i) < Q) {
                out[3 * kept / 2] |= (uint8_t)shifted;
                out[3 * kept++ / 2 + 1] = (uint8_t)(shifted >> 8);
            }
        }
    }
}

static void await_idle(call *self)
{
    uint32_t status = BUSY;

    for (size_t polls = 0; (status & BUSY) != 0 && polls < MOST_POLLS; polls++) {
        status = self->bus->read_register(self->bus->context, STATUS);
    }
    note(self, (status & (BUSY | FLAGS)) == 0 ? GEZI_OK : GEZI_ERR_STATE);
}

/* Sends the packet that has been built. */
static void run(call *self, uint32_t command, uint8_t *out, size_t out_len)
{
    const gezi_mlwe_bus *const bus = self->bus;

    if (self->status == GEZI_OK) {
        bus->write_register(bus->context, COMMAND, command | (uint32_t)self->k << 4);
        if (bus->transfer(bus->context, out, out_len, self->packet, self->len) != 0) {
            note(self, GEZI_ERR_STATE);
        }
        await_idle(self);
    }
    self->len = 0;
}

/* Algorithm 17, for the m and H(ek) in self->message. The key is left in self->seeds. */
static void encrypt(call *self, uint8_t *ct, size_t ct_len, const uint8_t *pk)
{
    const size_t k = self->k;
    const uint8_t *const r = self->seeds + 32;

    absorb(self, &gezi_sha3_512, self->message, 64, NULL, 0);
    digest(self, self->seeds, 64);
    for (size_t j = 0; j < k; j++) {
        append_noise(self, r, j, true);
    }
    for (size_t i = 0; i < k; i++) {
        for (size_t j = 0; j < k; j++) {
            append_entry(self, pk + k * POLY, j, i);
        }
        append_noise(self, r, k + i, false);
    }
    memcpy(extend(self, k * POLY), pk, k * POLY);
    append_noise(self, r, 2 * k, false);
    memcpy(extend(self, 32), self->message, 32);
    run(self, ENCRYPT, ct, ct_len);
}

static void take_coins(call *self, uint8_t *out, const uint8_t *coins, size_t len)
{
    if (coins != NULL) {
        memcpy(out, coins, len);
    } else {
        note(self, gezi_random(out, len));
    }
}

static bool begin(call *self, const gezi_mlwe_bus *bus, const gezi_kem *kem, bool has_buffers)
{
    self->bus = bus;
    self->k = kem == &gezi_ml_kem_512 ? 2 : kem == &gezi_ml_kem_768 ? 3 : 4;
    self->len = 0;
    self->status = bus != NULL && has_buffers && (self->k < 4 || kem == &gezi_ml_kem_1024)
                       ? GEZI_OK
                       : GEZI_ERR_ARGUMENT;
    return self->status == GEZI_OK;
}

static bool lengths_are(call *self, bool right)
{
    note(self, right ? GEZI_OK : GEZI_ERR_LENGTH);
    return right;
}

/* A failed call leaves its outputs zeroed. */
static gezi_status finish(call *self, uint8_t *a, size_t a_len, uint8_t *b, size_t b_len)
{
    if (self->bus != NULL) {
        self->bus->write_register(self->bus->context, COMMAND, CLEAR);
        await_idle(self);
    }
    const gezi_status status = self->status;

    gezi_wipe(self, sizeof *self);
    gezi_wipe(a, status != GEZI_OK && a != NULL ? a_len : 0);
    gezi_wipe(b, status != GEZI_OK && b != NULL ? b_len : 0);
    return status;
}

/* Algorithm 16. */
gezi_status gezi_mlwe_keygen(const gezi_mlwe_bus *bus, const gezi_kem *kem, uint8_t *pk,
                             size_t pk_len, uint8_t *sk, size_t sk_len, const uint8_t coins[64])
{
    call self;

    if (begin(&self, bus, kem, pk != NULL && sk != NULL) &&
        lengths_are(&self, pk_len == kem->pk_len && sk_len == kem->sk_len)) {
        const size_t k = self.k, vector = k * POLY;

        take_coins(&self, self.message, coins, 64);
        absorb(&self, &gezi_sha3_512, self.message, 32, &(uint8_t){(uint8_t)k}, 1);
        digest(&self, self.seeds, 64);
        for (size_t i = 0; i < 2 * k; i++) {
            append_noise(&self, self.seeds + 32, i, true);
            for (size_t j = 0; i >= k && j < k; j++) {
                append_entry(&self, self.seeds, i - k, j);
            }
        }
        run(&self, KEYGEN, sk, 2 * vector);
        memcpy(sk + 2 * vector, self.seeds, 32);
        memcpy(pk, sk + vector, pk_len);
        note(&self, gezi_hash_digest(&gezi_sha3_256, sk + sk_len - 64, 32, pk, pk_len));
        memcpy(sk + sk_len - 32, self.message + 32, 32);
    }
    return finish(&self, pk, pk_len, sk, sk_len);
}

/* Algorithm 20, with the check of section 7.2. */
gezi_status gezi_mlwe_encaps(const gezi_mlwe_bus *bus, const gezi_kem *kem, uint8_t *ct,
                             size_t ct_len, uint8_t *ss, size_t ss_len, const uint8_t *pk,
                             size_t pk_len, const uint8_t coins[32])
{
    call self;

    if (begin(&self, bus, kem, ct != NULL && ss != NULL && pk != NULL) &&
        lengths_are(&self, ct_len == kem->ct_len && ss_len == 32 && pk_len == kem->pk_len)) {
        for (size_t i = 0; i < 256 * self.k; i++) {
            note(&self, field_at(pk, i) < Q ? GEZI_OK : GEZI_ERR_PUBLIC_KEY);
        }
        take_coins(&self, self.message, coins, 32);
        note(&self, gezi_hash_digest(&gezi_sha3_256, self.message + 32, 32, pk, pk_len));
        encrypt(&self, ct, ct_len, pk);
        memcpy(ss, self.seeds, 32);
    }
    return finish(&self, ct, ct_len, ss, ss_len);
}

/* Algorithm 18, with the check of section 7.3. */
gezi_status gezi_mlwe_decaps(const gezi_mlwe_bus *bus, const gezi_kem *kem, uint8_t *ss,
                             size_t ss_len, const uint8_t *ct, size_t ct_len, const uint8_t *sk,
                             size_t sk_len)
{
    call self;

    if (begin(&self, bus, kem, ss != NULL && ct != NULL && sk != NULL) &&
        lengths_are(&self, ss_len == 32 && ct_len == kem->ct_len && sk_len == kem->sk_len)) {
        const size_t vector = self.k * POLY, v_len = self.k == 4 ? 160 : 128;
        uint8_t *const h = self.message + 32;
        uint32_t difference = 0;

        note(&self, gezi_hash_digest(&gezi_sha3_256, h, 32, sk + vector, kem->pk_len));
        note(&self, memcmp(h, sk + sk_len - 64, 32) == 0 ? GEZI_OK : GEZI_ERR_PRIVATE_KEY);
        memcpy(extend(&self, ct_len - v_len), ct, ct_len - v_len);
        memcpy(extend(&self, vector), sk, vector);
        memcpy(extend(&self, v_len), ct + ct_len - v_len, v_len);
        run(&self, DECRYPT, self.message, 32);
        encrypt(&self, memset(self.answer, 0, ct_len), ct_len, sk + vector);
        absorb(&self, &gezi_shake256, sk + sk_len - 32, 32, ct, ct_len);
        digest(&self, self.rejection, 32);
        for (size_t i = 0; i < ct_len; i++) {
            difference |= ct[i] ^ self.answer[i];
        }
        /* volatile keeps the compiler from making a branch of the mask. */
        const volatile uint8_t rejects = (uint8_t)((0 - difference) >> 8);

        for (size_t i = 0; i < 32; i++) {
            ss[i] = self.seeds[i] ^ (rejects & (self.seeds[i] ^ self.rejection[i]));
        }
    }
    return finish(&self, ss, ss_len, NULL, 0);
}
