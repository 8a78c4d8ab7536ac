/* Compares a file's new text with the one that is in force, for the administrator's settings. */
#pragma once

#include "../check/baseline.h"

#include <openssl/conf.h>

/* False, after a report, if the block has a line that set-up neither wrote nor can carry over. */
bool check_no_foreign_line(const baseline *base);

/*
 * False, after a report, unless each setting that OpenSSL reaches from the init section of `old` is
 * reached in `text` too, with the same value. Gezi's own settings are exempt.
 */
bool check_settings_kept(const CONF *old, const char *text);

/* Reports a line of the administrator's among Gezi's lines, and returns false. */
bool would_lose(const char *line, const char *section);
