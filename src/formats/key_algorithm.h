/* What key files need from an algorithm, whatever its family. */
#pragma once

#include "formats/der.h"
#include "schemes/key_form.h"

#include <gezi/kem.h>
#include <gezi/kex.h>
#include <gezi/sig.h>

typedef struct {
    const char *name;
    gezi_key_form file;
    size_t pk_len, sk_len, seed_len;
    const gezi_kem *kem; /* exactly one of these three is set */
    const gezi_sig *sig;
    const gezi_kex *kex;
} gezi_key_algorithm;

/*
 * These return whether there is such an algorithm. A key exchange that uses a signature scheme's
 * keys is listed after that scheme, so a search by name finds the signature scheme.
 */
bool gezi_key_algorithm_at(gezi_key_algorithm *algorithm, size_t index);
bool gezi_key_algorithm_find(gezi_key_algorithm *algorithm, const char *name);

/* The parts of one key that a file holds. The bytes of an absent part are NULL. */
typedef struct {
    gezi_span seed, sk, pk;
} gezi_key_parts;

/* Checks each part, and that all belong to one key. At least one is present. */
gezi_status gezi_key_parts_check(const gezi_key_algorithm *algorithm, const gezi_key_parts *parts);
