/* Writes Gezi's block: the lines that extend the sections which a configuration already has. */
#pragma once

#include <openssl/conf.h>

#include <stdbool.h>

typedef struct {
    const char *text;          /* the file without Gezi's lines */
    const CONF *config;        /* that, parsed */
    const char *policy;        /* and what it gives */
    const CONF *earlier;       /* the file as it is now, for the user's settings of Gezi */
    const char *earlier_block; /* or NULL */
    const char *module;
} setting_up;

/* The user's own Groups line in an earlier block or in the old included file, or NULL. */
const char *own_groups(const setting_up *job);

/*
 * The file with a new block at its end. NULL, after a report, if that cannot be made. `groups`
 * names the entry that the block's Groups line extends, which may be absent; NULL means no line.
 */
char *with_block(const setting_up *job, const char *groups);
