/* The text of a configuration file, and the parts of it that are Gezi's. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#define BLOCK_BEGINS "# >>> Gezi: written by gezi-tls-setup, whose --undo removes it >>>"
#define BLOCK_ENDS "# <<< Gezi <<<"

/* Set-up comments out the .include that release 0.1.0 asked for, with this prefix. */
#define RETIRED "# Gezi: replaced by the block below: "

/* These return memory that lasts until the program ends. They exit if there is none left. */
void *allocate(size_t len); /* len + 1 zero bytes */
__attribute__((format(printf, 1, 2))) char *format(const char *pattern, ...);

/* The rest of a stream. NULL if it contains a zero byte, or is longer than 1 MiB. */
char *read_stream(FILE *stream);

/* NULL, after a report, if the file cannot be read. */
char *read_text(const char *path);

/* The block with its marks, or NULL. */
char *block_of(const char *text);
char *without_block(const char *text);

/* Puts whole lines in place of the block, which the text must have. */
char *with_block_replaced(const char *text, const char *lines);

/* False, after a report, if the marks are not one pair or none. */
bool check_marks(const char *text, const char *path);

/* These comment out, bring back and delete each .include of the old gezi-provider.cnf. */
char *with_old_include_retired(const char *text);
char *with_old_include_restored(const char *text);
char *without_old_include(const char *text);

/* The gezi-provider.so that was built or installed with this program. */
char *own_module(void);
