/* The state that all steps of one call of a lattice scheme share. */
#pragma once

#include "base/wipe.h"
#include "hash/sponge.h"

typedef struct {
    const void *params;    /* the parameter set, in the scheme's own type */
    gezi_stack_mark stack; /* how deep the call has gone, which is how far the API will wipe */
    gezi_sponge sponge;    /* schedules all of the call's Keccak permutations */
} gezi_call;
