/* Explains mistakes in the module's section, which OpenSSL itself ignores without a message. */
#pragma once

#include <openssl/conf.h>

void explain_missing_module(const CONF *config);

/* Reports misspelt settings. */
void check_settings(const CONF *config);
