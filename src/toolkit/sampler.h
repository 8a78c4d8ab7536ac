/* The stream of gezi/sample.h. */
#pragma once

#include "hash/sponge.h"
#include "toolkit/call.h"

#include <gezi/sample.h>

/* Checks the arguments of a call that samples, and gives an unseeded sampler a new seed. */
gezi_status gezi_sampler_begin(gezi_sampler *sampler, const int64_t *out, size_t count);

void gezi_sampler_draw(gezi_sampler *sampler, uint64_t *words, size_t count);
