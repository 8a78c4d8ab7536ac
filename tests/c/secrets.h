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
    /* Whether its public values follow from the secret, as a new key's do. */
    bool publishes;
} secret_call;

typedef struct {
    const char *algorithm;
    const secret_call *calls; /* up to one without a name */
    secret secrets[8];        /* the calls' secret inputs; the unused ones are empty */
} secret_scene;

/*
 * Sets the scene for the algorithm of that number, or returns false after the last. Its two
 * variants have the same public inputs, at the same addresses, and different secrets.
 */
bool set_scene(secret_scene *scene, size_t index, uint8_t variant);
