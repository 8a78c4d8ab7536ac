/* TLS between two objects in memory. */
#pragma once

#include <openssl/ssl.h>

#include <stdbool.h>

/* Gives a server a fresh key of that algorithm, or curve such as P-256, and its own certificate. */
bool certify(SSL_CTX *server, OSSL_LIB_CTX *library, const char *algorithm);

bool is_post_quantum(unsigned group_id);

/* Whether this is OpenSSL 3.3 or later, whose Groups lines can have "?" and repeat a group. */
bool has_optional_groups(void);

/* Whether this is OpenSSL 3.5 or later, whose Groups lines can have "/" and "*". */
bool has_group_tuples(void);

typedef struct {
    bool done;
    unsigned group_id;
    char group[64];
    double server_ns; /* processor time, from SSL_new to SSL_free */
} handshake_result;

/* Sets the group of a result, from either end of a finished handshake. */
void name_group(handshake_result *result, SSL *end);

/* A full handshake, with the session tickets that follow it. */
handshake_result shake_hands(SSL_CTX *client, SSL_CTX *server);

/* The same, with the first kind of certificate that the system's policy allows, unverified. */
handshake_result shake_hands_by_policy(SSL_CTX *client, SSL_CTX *server);
