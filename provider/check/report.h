/* The lines that gezi-tls-check and gezi-tls-setup print. */
#pragma once

#include <stdbool.h>

enum { EXIT_CHECK_FAILED = 1, EXIT_BAD_INPUT = 2 };

__attribute__((format(printf, 2, 3))) void good(const char *subject, const char *format, ...);

/* Advice, which does not change the exit status. */
__attribute__((format(printf, 2, 3))) void note(const char *subject, const char *format, ...);

/* Says what is wrong and what to change. Returns false, and makes the program exit with 1. */
__attribute__((format(printf, 2, 3))) bool bad(const char *subject, const char *format, ...);

bool all_is_well(void);

/* Why OpenSSL's first queued error happened. Empties the queue. */
const char *openssl_reason(void);
