/* Reads OpenSSL's configuration for the causes of what OpenSSL passes over in silence. */
#pragma once

#include <openssl/conf.h>

/* NULL, after a report, if the file cannot be read. */
CONF *read_config(const char *path);

void explain_missing_module(const CONF *config);

/* Reports misspelt settings, and sections that a later line has put out of use. */
void check_sections(const CONF *config);

/* The value of the Groups line that is in force, or NULL. */
const char *groups_line(const CONF *config);
