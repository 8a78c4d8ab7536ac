/* Every public call that handles a secret, for the checks of stack.c and taint.c. */
#pragma once

#include "platform.h"

typedef struct {
    uint8_t *data;
    size_t len;
} secret;

typedef struct {
    const char *name;
    void (*call)(void);
    /* What it may leave behind that differs between keys. */
    enum { NOTHING, ITS_MATRIX, ANYTHING } leaves;
} secret_call;

#define CALL(name, leaves) {#name, name, leaves}

typedef struct {
    const char *algorithm;
    const secret_call *calls; /* up to one without a name */
    secret secrets[8];        /* the calls' secret inputs; the unused ones are empty */
    size_t matrix_len;        /* or 0, if the matrix is of 16-bit residues */
} secret_scene;

/*
 * Sets the scene for the algorithm of that number, or returns false after the last. Its two
 * variants have different secrets at the same addresses, and where they can the same public inputs.
 */
bool set_scene(secret_scene *scene, size_t index, uint8_t variant);
bool set_sig_scene(secret_scene *scene, size_t index, uint8_t variant);
bool set_ring_scene(secret_scene *scene, size_t index, uint8_t variant);

void fill_secret(secret bytes, size_t label);
