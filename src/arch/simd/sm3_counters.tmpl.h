/*
 * The counter mode of kernels/sm3.h. Each 32-bit lane hashes one message.
 *
 * Parameters:
 *  - KERNEL(name), the symbol of a kernel
 *  - the back end's lanes.tmpl.h, at 32 bits
 */
#pragma once

#if !defined(KERNEL) || !defined(LANES_BYTES)
#error "This template lacks a parameter: see the list above"
#endif

#include "base/bytes.h"
#include "kernels/sm3.h"

#define SM3_WORD lanes
#include "arch/simd/sm3_rounds.tmpl.h"

/* Writes the digests of the first count lanes. */
static GEZI_NOINLINE void hash_lanes(uint8_t *out, size_t count, const gezi_sm3_streams *request,
                                     const word counters[WIDTH], const word tails[WIDTH])
{
    lanes v[8], w[16] = {load(counters, 0, WIDTH)};

    GEZI_UNROLL
    for (size_t i = 0; i < 8; i++) {
        w[1 + i] = splat(__builtin_bswap32(gezi_load32(request->seed + 4 * i)));
        v[i] = splat(sm3_start_words[i]);
    }
    w[9] = load(tails, 0, WIDTH);
    w[15] = splat(8 * (4 + 32 + request->tag_len));
    sm3_rounds(v, w);
    GEZI_UNROLL
    for (size_t i = 0; i < 8; i++) {
        v[i] ^= sm3_start_words[i];
        if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) {
            v[i] = (ROTATE(v[i], 8) & 0x00FF00FF) | (ROTATE(v[i], 24) & 0xFF00FF00);
        }
    }
    /* Three perfect shuffles bring each lane's eight words together. */
    GEZI_UNROLL
    for (size_t step = 0; WIDTH > 1 && step < 12; step++) {
        const size_t span = 4 >> step / 4, first = step % 4 + (step % 4 & (0 - span));

        zip_pair(&v[first], &v[first + span]);
    }
    GEZI_UNROLL
    for (size_t i = 0; i < 8; i++) {
        if ((i + 1) * WIDTH <= 8 * count) {
            store(out, i * WIDTH, WIDTH, v[i]);
        } else if (WIDTH > 8 && i * WIDTH < 8 * count) {
            store(out, i * WIDTH, WIDTH / 2, v[i]);
        }
    }
}

void KERNEL(expand)(uint8_t *out, const gezi_sm3_streams *request)
{
    const uint8_t *tag = request->tags;
    size_t block = 0;

    for (size_t left = request->streams * request->blocks, count; left != 0;
         left -= count, out += 32 * count) {
        word counters[WIDTH] = {0}, tails[WIDTH] = {0};

        count = left < WIDTH ? left : WIDTH;
        for (size_t lane = 0; lane < count; lane++) {
            /* The tag, and the first bit of padding. */
            tails[lane] = (word)tag[0] << 24 |
                          (request->tag_len == 1 ? 0x800000 : (word)tag[1] << 16 | 0x8000);
            counters[lane] = (word)(request->first + block);
            if (++block == request->blocks) {
                block = 0;
                tag += request->tag_len;
            }
        }
        hash_lanes(out, count, request, counters, tails);
    }
}
