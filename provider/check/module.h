/* Finds in the module's section the causes of what OpenSSL passes over in silence. */
#pragma once

#include <openssl/conf.h>

void explain_missing_module(const CONF *config);

/* Reports misspelt settings. */
void check_settings(const CONF *config);
