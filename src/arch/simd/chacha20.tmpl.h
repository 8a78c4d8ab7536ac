/*
 * ChaCha20 (RFC 8439, section 2.3). For long messages each lane computes one block. For short ones
 * each 128-bit unit of a vector holds one row of a block, which takes a quarter of the operations.
 *
 * Parameters:
 *  - KERNEL(name), the symbol of a kernel
 *  - the back end's lanes.tmpl.h, at 32 bits
 *  - unless there is only one lane, its units.h, which may define PAIRS_OF_BATCHES_PAY
 *  - optionally avx2/chacha20_stitch.h
 */
#pragma once

#if !defined(KERNEL) || !defined(LANES_BYTES)
#error "This template lacks a parameter: see the list above"
#endif

#include "base/bytes.h"
#include "kernels/chacha20.h"

enum { BLOCK_BYTES = 64, BATCH_BYTES = WIDTH * BLOCK_BYTES, COUNTER = 12 };

#if defined(PAIRS_OF_BATCHES_PAY)
enum { MOST_BATCHES = 2 };
#else
enum { MOST_BATCHES = 1 };
#endif

#if LANES_BYTES == 4
#define rotate_lanes(x, bits) ((x) << (bits) | (x) >> (32 - (bits)))
#endif

#if !defined(STITCHES)
typedef void side_work;
#define after_quarter_round(side, step) (void)(side)
#define after_rounds(side) (void)(side)
#endif

GEZI_INLINE void quarter_round(lanes *a, lanes *b, lanes *c, lanes *d)
{
    *a += *b;
    *d = rotate_lanes(*d ^ *a, 16);
    *c += *d;
    *b = rotate_lanes(*b ^ *c, 12);
    *a += *b;
    *d = rotate_lanes(*d ^ *a, 8);
    *c += *d;
    *b = rotate_lanes(*b ^ *c, 7);
}

#if LANES_BYTES == 4
#define round_of_rows(set, slant) (void)(set) /* a single lane holds no rows */
#else
/*
 * A set is four vectors, with the four rows of a block in each unit. Row 1 is the last that a
 * quarter round finishes, so it stays in place while the others turn.
 */
GEZI_INLINE void round_of_rows(lanes set[4], size_t slant)
{
    quarter_round(&set[0], &set[1], &set[2], &set[3]);
    if (slant == 0) {
        set[0] = turn_units(set[0], 3);
        set[2] = turn_units(set[2], 1);
    } else {
        set[0] = turn_units(set[0], 1);
        set[2] = turn_units(set[2], 3);
    }
    set[3] = turn_units(set[3], 2);
}
#endif

/* Word i of each lane's block goes to x[batch][i]. Any extra set goes through the rounds too. */
GEZI_INLINE void blocks_in_lanes(lanes x[][16], size_t batches, const uint32_t input[16],
                                 lanes counters, lanes *extra_set, side_work *side)
{
    EACH_OF (batch, batches) {
        EACH_OF (i, 16) {
            x[batch][i] = i == COUNTER ? counters + (word)(batch * WIDTH) : splat(input[i]);
        }
    }
    for (size_t round = 0; round < 20; round += 2) {
        EACH_OF (step, 8) {
            const size_t i = step % 4, slant = step / 4;

            EACH_OF (batch, batches) {
                lanes *const own = x[batch];

                quarter_round(&own[i], &own[4 + (i + slant) % 4], &own[8 + (i + 2 * slant) % 4],
                              &own[12 + (i + 3 * slant) % 4]);
            }
            if (extra_set != NULL && i == 0) {
                round_of_rows(extra_set, slant);
            }
            after_quarter_round(side, step);
        }
    }
    after_rounds(side);
    EACH_OF (batch, batches) {
        EACH_OF (i, 16) {
            x[batch][i] += i == COUNTER ? counters + (word)(batch * WIDTH) : splat(input[i]);
        }
    }
}

#if LANES_BYTES == 4

static void xor_batch(uint8_t *out, const uint8_t *in, size_t len, const uint32_t input[16])
{
    lanes x[16];

    blocks_in_lanes(&x, 1, input, splat(input[COUNTER]), NULL, NULL);
    if (len >= BLOCK_BYTES) {
        for (size_t i = 0; i < 16; i++) {
            gezi_store32(out + 4 * i, gezi_load32(in + 4 * i) ^ x[i][0]);
        }
    } else {
        for (size_t i = 0; i < len; i++) {
            out[i] = in[i] ^ (uint8_t)(x[i / 4][0] >> 8 * (i % 4));
        }
    }
}

#else

enum { UNITS = WIDTH / 4, SET_BYTES = UNITS * BLOCK_BYTES };

GEZI_INLINE void xor_set(uint8_t *out, const uint8_t *in, size_t len, size_t at, lanes set[4])
{
    gather_units(set);
    if (len >= at + SET_BYTES) {
        EACH_OF (i, 4) {
            store(out + at, i * WIDTH, WIDTH, load(in + at, i * WIDTH, WIDTH) ^ set[i]);
        }
    } else if (len > at) {
        const lanes stream[4] = {set[0], set[1], set[2], set[3]};

        gezi_xor_bytes(out + at, in + at, (const uint8_t *)stream, len - at);
    }
}

GEZI_INLINE void start_rows(lanes set[4], const uint32_t input[16], size_t first_block)
{
    static const word unit_numbers[16] = {[4] = 1, [8] = 2, [12] = 3}, counter_place[4] = {1};

    EACH_OF (row, 4) {
        set[row] = repeated(input + 4 * row, 4);
    }
    set[3] += load(unit_numbers, 0, WIDTH) + repeated(counter_place, 4) * (word)first_block;
}

GEZI_INLINE void finish_rows(uint8_t *out, const uint8_t *in, size_t len, const uint32_t input[16],
                             size_t first_block, lanes set[4])
{
    lanes start[4];

    start_rows(start, input, first_block);
    EACH_OF (row, 4) {
        set[row] += start[row];
    }
    xor_set(out, in, len, first_block * BLOCK_BYTES, set);
}

GEZI_INLINE void xor_rows(uint8_t *out, const uint8_t *in, size_t len, const uint32_t input[16],
                          size_t sets)
{
    lanes x[2][4];

    EACH_OF (s, sets) {
        start_rows(x[s], input, s * UNITS);
    }
    for (size_t round = 0; round < 20; round += 2) {
        EACH_OF (slant, 2) {
            EACH_OF (s, sets) {
                round_of_rows(x[s], slant);
            }
        }
    }
    EACH_OF (s, sets) {
        finish_rows(out, in, len, input, s * UNITS, x[s]);
    }
}

GEZI_INLINE void xor_lanes(uint8_t *out, const uint8_t *in, size_t len, const uint32_t input[16],
                           size_t batches, lanes *extra_set, side_work *side)
{
    lanes all[MOST_BATCHES][16], counters;

    /* In this order, the transposition leaves consecutive blocks in each set. */
    EACH_OF (lane, WIDTH) {
        counters[lane] = (word)(lane % 4 * UNITS + lane / 4);
    }
    blocks_in_lanes(all, batches, input, counters + input[COUNTER], extra_set, side);
    EACH_OF (batch, batches) {
        lanes *const x = all[batch];

        EACH_OF (row, 4) {
            transpose_words(x + 4 * row);
        }
        EACH_OF (s, 4) {
            xor_set(out, in, len, batch * BATCH_BYTES + s * SET_BYTES,
                    (lanes[]){x[s], x[4 + s], x[8 + s], x[12 + s]});
        }
    }
}

#if defined(PAIRS_OF_BATCHES_PAY)
static GEZI_NOINLINE void xor_two_batches(uint8_t *out, const uint8_t *in, size_t len,
                                          const uint32_t input[16])
{
    xor_lanes(out, in, len, input, 2, NULL, NULL);
}

/* On its own, a set is one chain of dependent operations, and takes almost as long as a batch. */
static GEZI_NOINLINE void xor_batch_and_set(uint8_t *out, const uint8_t *in, size_t len,
                                            const uint32_t input[16])
{
    lanes set[4];

    start_rows(set, input, WIDTH);
    xor_lanes(out, in, BATCH_BYTES, input, 1, set, NULL);
    finish_rows(out, in, len, input, WIDTH, set);
}
#endif

static GEZI_NOINLINE void xor_batch(uint8_t *out, const uint8_t *in, size_t len,
                                    const uint32_t input[16])
{
    if (len <= SET_BYTES) {
        xor_rows(out, in, len, input, 1);
    } else if (len <= BATCH_BYTES / 2) {
        xor_rows(out, in, len, input, 2);
    } else {
        xor_lanes(out, in, len, input, 1, NULL, NULL);
    }
}

#endif

GEZI_INLINE void set_up(uint32_t input[16], const uint8_t key[32], const uint8_t nonce[12],
                        uint32_t counter)
{
    static const uint32_t constants[4] = {0x61707865, 0x3320646E, 0x79622D32, 0x6B206574};

    memcpy(input, constants, sizeof constants);
    EACH_OF (i, 8) {
        input[4 + i] = gezi_load32(key + 4 * i);
    }
    input[COUNTER] = counter;
    EACH_OF (i, 3) {
        input[13 + i] = gezi_load32(nonce + 4 * i);
    }
}

/* XORs some blocks from the start, but no byte past len. Returns how many blocks. */
GEZI_INLINE size_t xor_some(uint8_t *out, const uint8_t *in, size_t len, const uint32_t input[16])
{
#if defined(PAIRS_OF_BATCHES_PAY)
    if (len > BATCH_BYTES && len <= BATCH_BYTES + SET_BYTES) {
        xor_batch_and_set(out, in, len, input);
        return WIDTH + UNITS;
    }
    if (len > BATCH_BYTES && PAIRS_OF_BATCHES_PAY) {
        xor_two_batches(out, in, len, input);
        return 2 * (size_t)WIDTH;
    }
#endif
    xor_batch(out, in, len, input);
    return WIDTH;
}

void KERNEL(xor_stream)(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[32],
                        const uint8_t nonce[12], uint32_t counter)
{
    uint32_t input[16];

    set_up(input, key, nonce, counter);
    for (size_t at = 0; at < len;) {
        const size_t blocks = xor_some(out + at, in + at, len - at, input);

        at += blocks * BLOCK_BYTES;
        input[COUNTER] += (uint32_t)blocks;
    }
}

void KERNEL(xor_and_absorb)(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[32],
                            const uint8_t nonce[12], gezi_poly1305 *mac, bool decrypts)
{
#if defined(STITCHES)
    /* When encrypting, Poly1305 runs one batch behind. */
    const size_t lag = decrypts ? 0 : BATCH_BYTES;
    side_work side = {load_mac(mac), decrypts ? in : out};
    uint32_t input[16];

    KERNEL(xor_stream)(out, in, lag, key, nonce, 1);
    set_up(input, key, nonce, (uint32_t)(1 + lag / BLOCK_BYTES));
    for (size_t at = lag; at < len; at += BATCH_BYTES, input[COUNTER] += WIDTH) {
        xor_lanes(out + at, in + at, BATCH_BYTES, input, 1, NULL, &side);
    }
    store_mac(mac, &side.mac);
    GEZI_KERNEL(poly1305, absorb)(mac, side.next, lag / 16);
#else
    if (decrypts) {
        GEZI_KERNEL(poly1305, absorb)(mac, in, len / 16);
    }
    KERNEL(xor_stream)(out, in, len, key, nonce, 1);
    if (!decrypts) {
        GEZI_KERNEL(poly1305, absorb)(mac, out, len / 16);
    }
#endif
}
