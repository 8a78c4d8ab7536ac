/* The text of a configuration file, and the parts of it that are Gezi's. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#define BLOCK_BEGINS "# >>> Gezi: written by gezi-tls-setup, whose --undo removes it >>>"
#define BLOCK_ENDS "# <<< Gezi <<<"

/* Makes a comment of the .include that release 0.1.0 asked for. */
#define RETIRED "# Gezi: replaced by the block below: "

/* Strings last until the program ends, which it does at once if there is no memory for one. */
__attribute__((format(printf, 1, 2))) char *format(const char *pattern, ...);

/* The rest of a stream. NULL if that is no text, or longer than 1 MiB. */
char *read_stream(FILE *stream);

/* NULL, after a report, if the file cannot be read. */
char *read_text(const char *path);

/* The block with its marks, or NULL. */
char *block_of(const char *text);
char *without_block(const char *text);

/* False, after a report, if the marks are not one pair or none. */
bool check_marks(const char *text, const char *path);

/* These rewrite each .include of the old gezi-provider.cnf. */
char *with_old_include_retired(const char *text);
char *with_old_include_restored(const char *text);
char *without_old_include(const char *text);

/* The gezi-provider.so that was built or installed with this program. */
char *own_module(void);
