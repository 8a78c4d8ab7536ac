/*
 * The baseline of a configuration file is that file without Gezi's lines. Set-up builds on it,
 * --undo writes it, and the check compares with it.
 *
 * Cutting the block out is not enough. The block may hold the only link to a section, such as
 * `system_default = system_default_sect`, and the administrator may since have put settings in that
 * section. The baseline keeps such links, and any line that the administrator added to the block.
 */
#pragma once

#include <stdbool.h>

/* Names and values in the block, which set-up writes and this file recognizes. */
#define HYBRID "X25519MLKEM768"
#define MODULE_SECTION "gezi_module"
#define IDLE_SECTION "gezi_not_activated"
#define FALLBACK_ENTRY "without_gezi.Groups"
#define OLD_OPENSSL_ENTRY "path"

/* Makes a client send a share for the first of the administrator's groups. */
#define SHARE_BY_UNKNOWN_GROUP "?*next:"

/* A line of the block, in the file's syntax. */
typedef struct {
    const char *section, *name, *value; /* the value is NULL if the line assigns none */
    const char *text;                   /* the whole line */
} block_line;

typedef struct {
    const char *text;
    const block_line *foreign; /* the first line that is the administrator's, or NULL */
    const char
        *foreign_belongs_in;      /* the section where it would have its effect outside the block */
    const block_line *own_groups; /* the Groups line, if it is not as set-up writes it, or NULL */
} baseline;

/* False, after a report, if the file is wrong with the block or without it. */
bool find_baseline(baseline *result, const char *text, const char *path);

/* Whether a Groups value only puts Gezi's groups before a reference to the earlier value. */
bool only_adds_gezis_groups(const char *value);
