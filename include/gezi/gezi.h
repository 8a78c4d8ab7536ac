/*
 * Gezi: lattice and elliptic-curve public-key cryptography. This header includes all the others.
 *
 * What holds for every function:
 *  - Outputs come first. A buffer is followed by its exact length, unless the text says otherwise.
 *  - NULL with length 0 is an empty input. Buffers may have any alignment and must not overlap.
 *  - A failed call leaves its outputs zeroed. Nothing aborts or prints, and only the _create calls
 * allocate.
 *  - A call is safe across threads and fork, and uses at most 96 KiB of stack and a signal frame.
 *  - Secrets are wiped from the stack and the registers before a call returns. That includes what a
 *    signal or an interrupt saved on that stack, but not on an alternate one.
 */
#ifndef GEZI_GEZI_H
#define GEZI_GEZI_H

#include <gezi/aigis_enc.h>
#include <gezi/common.h>
#include <gezi/ctru.h>
#include <gezi/ed25519.h>
#include <gezi/hash.h>
#include <gezi/hybrid.h>
#include <gezi/kem.h>
#include <gezi/key_file.h>
#include <gezi/ml_dsa.h>
#include <gezi/ml_kem.h>
#include <gezi/modular.h>
#include <gezi/ring.h>
#include <gezi/rlwe.h>
#include <gezi/saber.h>
#include <gezi/sample.h>
#include <gezi/sig.h>
#include <gezi/sm2.h>
#include <gezi/x25519.h>

#endif
