/*
 * The rounds of SM3 (GB/T 32905).
 *
 * Parameters:
 *  - SM3_WORD, which is uint32_t or a vector of them
 */
#pragma once

#if !defined(SM3_WORD)
#error "This template lacks a parameter: see the list above"
#endif

#include "base/config.h"

typedef SM3_WORD sm3_word;

#define ROTATE(x, bits) ((x) << (bits) % 32 | (x) >> (32 - (bits) % 32) % 32)

/* The next word of the expanded message, from the last sixteen. */
GEZI_INLINE sm3_word expanded(const sm3_word w[16], size_t j)
{
    const sm3_word x = w[j % 16] ^ w[(j + 7) % 16] ^ ROTATE(w[(j + 13) % 16], 15);

    return x ^ ROTATE(x, 15) ^ ROTATE(x, 23) ^ ROTATE(w[(j + 3) % 16], 7) ^ w[(j + 10) % 16];
}

/* Runs all 64 rounds on the state v. The message expansion overwrites w. */
GEZI_INLINE void sm3_rounds(sm3_word v[8], sm3_word w[16])
{
    /* Unrolled, so that renaming the variables costs nothing. */
    _Pragma("GCC unroll 64") for (size_t j = 0; j < 64; j++)
    {
        const size_t at = (64 - j) % 4;
        const sm3_word a = v[at], b = v[(at + 1) % 4], c = v[(at + 2) % 4], d = v[(at + 3) % 4];
        const sm3_word e = v[4 + at], f = v[4 + (at + 1) % 4], g = v[4 + (at + 2) % 4],
                       h = v[4 + (at + 3) % 4];
        const sm3_word ss1 =
            ROTATE(ROTATE(a, 12) + e + ROTATE(j < 16 ? 0x79CC4519U : 0x7A879D8AU, j), 7);

        if (j >= 12) {
            w[(j + 4) % 16] = expanded(w, j + 4);
        }
        const sm3_word tt2 = (j < 16 ? e ^ f ^ g : g ^ (e & (f ^ g))) + h + w[j % 16] + ss1;

        v[(at + 3) % 4] = (j < 16 ? a ^ b ^ c : b ^ ((a ^ b) & (b ^ c))) + d +
                          (w[j % 16] ^ w[(j + 4) % 16]) + (ss1 ^ ROTATE(a, 12));
        v[(at + 1) % 4] = ROTATE(b, 9);
        v[4 + (at + 3) % 4] = tt2 ^ ROTATE(tt2, 9) ^ ROTATE(tt2, 17);
        v[4 + (at + 1) % 4] = ROTATE(f, 19);
    }
}
