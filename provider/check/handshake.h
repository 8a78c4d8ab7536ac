/* TLS between two objects in memory. */
#pragma once

#include <openssl/ssl.h>

#include <stdbool.h>

/* Gives a server a fresh key of that algorithm and a certificate that it signs itself. */
bool certify(SSL_CTX *server, OSSL_LIB_CTX *library, const char *algorithm);

typedef struct {
    bool done;
    unsigned group_id;
    char group[64];
    double server_ns; /* processor time, from SSL_new to SSL_free */
} handshake_result;

/* A full handshake, with the session tickets that follow it. */
handshake_result shake_hands(SSL_CTX *client, SSL_CTX *server);
