/*
 * The interface between the calls of gezi/kex.h and one key exchange. Those calls check pointers
 * and lengths beforehand, and zero the outputs of a failure afterwards. The functions here wipe
 * their own secrets.
 */
#pragma once

#include "base/wipe.h"
#include "schemes/key_form.h"

#include <gezi/kex.h>

/*
 * The most items that a scheme is given at once. It is more than a vector has lanes, so that one
 * system call for entropy serves many keys.
 */
enum { GEZI_KEX_GROUP = GEZI_SMALL ? 1 : 32 };

struct gezi_kex_scheme {
    /* These run 1 to GEZI_KEX_GROUP items. Each status starts as GEZI_OK, and is set on failure. */
    void (*keygen)(gezi_kex_keygen_item *const items[], size_t count);
    void (*derive)(gezi_kex_derive_item *const items[], size_t count);
    gezi_status (*public_key)(uint8_t *pk, const uint8_t *sk);
    /* Left empty if the keys are those of a signature scheme, which then defines their files. */
    gezi_key_form file;
};
