/* Writes Gezi's block: the lines that extend the sections which a configuration already has. */
#pragma once

#include "../check/baseline.h"

#include <openssl/conf.h>

#include <stdbool.h>

typedef struct {
    const baseline *base;
    const char *text;    /* the baseline, with the old .include commented out */
    const CONF *config;  /* that text, parsed */
    const char *policy;  /* the facts that it gives */
    const CONF *earlier; /* the file as it is now, for the user's settings of Gezi */
    bool has_block;      /* whether the file has a block now */
    const char *module;
} setting_up;

/* The block's Groups line: the hybrid, then `share`, then a reference to the entry `extended`. */
typedef struct {
    const char *extended; /* the administrator's entry, which need not exist */
    const char *share;    /* "" or SHARE_BY_UNKNOWN_GROUP */
} groups_line;

/* Whether OpenSSL's syntax allows that name in a reference. */
bool can_refer_to(const char *name);

/* The user's own Groups value in an earlier block or in the old included file, or NULL. */
const char *own_groups(const setting_up *job);

/*
 * The file with a new block at its end, which has no Groups line if `groups` is NULL. Returns NULL,
 * after a report, if that cannot be made.
 */
char *with_block(const setting_up *job, const groups_line *groups);
