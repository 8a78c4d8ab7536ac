/*
 * Two DER INTEGERs in a row, such as a signature's r and s or a point's x and y. In raw form a pair
 * is two big-endian numbers of `width` bytes each. The values must be public.
 */
#pragma once

#include "formats/der.h"

/* Removes a pair from the front of in. Both must be non-negative, and minimally encoded. */
bool gezi_der_take_pair(gezi_span *in, uint8_t *raw, size_t width);

/* The length of a pair's encoding. It is at most 2 * gezi_der_size(width + 1). */
size_t gezi_der_pair_size(const uint8_t *raw, size_t width);

/* Writes that encoding, and returns the address just past it. */
uint8_t *gezi_der_put_pair(uint8_t *out, const uint8_t *raw, size_t width);
