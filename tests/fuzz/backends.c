/*
 * Every back end that the processor has must give the same bytes and verdicts. The input names an
 * algorithm and one of its buffers, gives the coins, and then overwrites a part of that buffer.
 */
#include "backends.h"

#include "base/backend.h"

void record(trial *self, gezi_status status, const void *out, size_t len)
{
    assert(gezi_hash_update(&self->transcript, &(uint8_t){(uint8_t)status}, 1) == GEZI_OK);
    assert(gezi_hash_update(&self->transcript, out, len) == GEZI_OK);
}

void spoil(trial *self, size_t number, uint8_t *buffer, size_t len)
{
    record(self, GEZI_OK, buffer, len);
    if (self->given.victim % 4 == number && len != 0) {
        const size_t at = (size_t)(self->given.offset[0] << 8 | self->given.offset[1]) % len;

        memcpy(buffer + at, self->rest, self->rest_len < len - at ? self->rest_len : len - at);
    }
}

void fill(trial *self, size_t number, void *buffer, size_t len)
{
    gezi_hash_stream stream;

    if (len == 0 || (self->given.victim >> (4 + number) & 1) != 0) {
        memset(buffer, 0xFF, len);
    } else {
        assert(gezi_hash_init(&gezi_shake128, &stream) == GEZI_OK);
        assert(gezi_hash_update(&stream, self->given.coins + number, 32) == GEZI_OK);
        assert(gezi_hash_final(buffer, len, &stream) == GEZI_OK);
    }
    spoil(self, number, buffer, len);
}

static void try_kem(trial *self)
{
    const gezi_kem *const kem = gezi_kem_at(self->given.algorithm % 32);
    const uint8_t *const coins = self->given.coins;

    if (kem == NULL) {
        return;
    }
    uint8_t pk[kem->pk_len], sk[kem->sk_len], ct[kem->ct_len], ss[kem->ss_len];

    assert(kem->seed_len <= sizeof self->given.coins);
    record(self, gezi_kem_keygen_derand(kem, pk, sizeof pk, sk, sizeof sk, coins, kem->seed_len),
           NULL, 0);
    spoil(self, 0, pk, sizeof pk);
    spoil(self, 1, sk, sizeof sk);
    record(self,
           gezi_kem_encaps_derand(kem, ct, sizeof ct, ss, sizeof ss, pk, sizeof pk, coins,
                                  kem->coins_len),
           ss, sizeof ss);
    spoil(self, 2, ct, sizeof ct);
    record(self, gezi_kem_decaps(kem, ss, sizeof ss, ct, sizeof ct, sk, sizeof sk), ss, sizeof ss);
}

/* The registry has SLH-DSA last. It signs too slowly, so its kernels are a subject of their own. */
static void try_signature(trial *self)
{
    const gezi_sig *const sig = gezi_sig_at(self->given.algorithm % 5);
    const uint8_t *const coins = self->given.coins;
    uint8_t pk[sig->pk_len], sk[sig->sk_len], made[sig->signature_len];

    record(self, gezi_sig_keygen_derand(sig, pk, sizeof pk, sk, sizeof sk, coins, sig->seed_len),
           NULL, 0);
    spoil(self, 0, pk, sizeof pk);
    spoil(self, 1, sk, sizeof sk);
    record(self,
           gezi_sig_sign_derand(sig, made, sizeof made, self->rest, self->rest_len, NULL, 0, sk,
                                sizeof sk, coins, sig->coins_len),
           NULL, 0);
    spoil(self, 2, made, sizeof made);
    record(
        self,
        gezi_sig_verify(sig, made, sizeof made, self->rest, self->rest_len, NULL, 0, pk, sizeof pk),
        NULL, 0);
}

static void try_x25519(trial *self)
{
    uint8_t shared[32];

    record(self, gezi_x25519(shared, self->given.coins, self->given.coins + 32), shared, 32);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len)
{
    static subject *const subjects[] = {try_kem,  try_signature, try_x25519,          try_hash,
                                        try_aead, try_cbc,       try_slh_dsa_kernels, try_arrays,
                                        try_ring, try_module_kem};
    const gezi_cpu best = gezi_cpu_get();
    gezi_cpu cpu = best;
    uint8_t digests[GEZI_BACKENDS][32];

    if (len < sizeof(header)) {
        return -1;
    }
    trial self = {.rest = data + sizeof(header), .rest_len = len - sizeof(header)};

    memcpy(&self.given, data, sizeof(header));
    /* The input also chooses among the paths that other processors would take. */
    cpu.half_width = (self.given.processor & 1) != 0;
    cpu.scalar_sha2 = (self.given.processor & 2) != 0;
    cpu.sha = best.sha && (self.given.processor & 4) != 0;
    cpu.aes = best.aes && (self.given.processor & 8) != 0;
    cpu.fast_adx = best.fast_adx && (self.given.processor & 16) != 0;
    cpu.zen5 = !cpu.half_width && (self.given.processor & 32) != 0;
    for (unsigned backend = 0; backend <= best.chosen; backend++) {
        cpu.chosen = backend;
        gezi_cpu_cache = cpu;
        assert(gezi_hash_init(&gezi_shake128, &self.transcript) == GEZI_OK);
        subjects[self.given.subject % GEZI_COUNT(subjects)](&self);
        assert(gezi_hash_final(digests[backend], 32, &self.transcript) == GEZI_OK);
        assert(memcmp(digests[backend], digests[0], 32) == 0);
    }
    gezi_cpu_cache = best;
    return 0;
}
