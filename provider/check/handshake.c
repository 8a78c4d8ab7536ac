#include "handshake.h"

#include <openssl/err.h>

#include <stdio.h>
#include <string.h>
#include <time.h>

bool certify(SSL_CTX *server, OSSL_LIB_CTX *library, const char *algorithm)
{
    const bool is_curve = strncmp(algorithm, "P-", 2) == 0;
    const EVP_MD *const hash = strcmp(algorithm, "SM2") == 0 ? EVP_sm3() : NULL;
    EVP_PKEY_CTX *const generator =
        EVP_PKEY_CTX_new_from_name(library, is_curve ? "EC" : algorithm, NULL);
    X509 *const certificate = X509_new_ex(library, NULL);
    X509_NAME *const name = X509_NAME_new();
    EVP_PKEY *key = NULL;
    const bool done =
        generator != NULL && certificate != NULL && name != NULL &&
        EVP_PKEY_keygen_init(generator) > 0 &&
        (!is_curve || EVP_PKEY_CTX_set_group_name(generator, algorithm) > 0) &&
        EVP_PKEY_keygen(generator, &key) > 0 &&
        X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, (const unsigned char *)"localhost", -1,
                                   -1, 0) &&
        X509_set_subject_name(certificate, name) && X509_set_issuer_name(certificate, name) &&
        X509_gmtime_adj(X509_getm_notBefore(certificate), 0) &&
        X509_gmtime_adj(X509_getm_notAfter(certificate), 3600) &&
        X509_set_pubkey(certificate, key) && X509_sign(certificate, key, hash) > 0 &&
        SSL_CTX_use_certificate(server, certificate) && SSL_CTX_use_PrivateKey(server, key);

    EVP_PKEY_free(key);
    X509_NAME_free(name);
    X509_free(certificate);
    EVP_PKEY_CTX_free(generator);
    return done;
}

handshake_result shake_hands_by_policy(SSL_CTX *client, SSL_CTX *server)
{
    static const char *const kinds[] = {"ED25519", "P-256", "P-384", "P-521", "ED448", "RSA"};
    handshake_result result = {0};

    if (client == NULL || server == NULL) {
        return result;
    }
    SSL_CTX_set_verify(client, SSL_VERIFY_NONE, NULL);
    SSL_CTX_set_verify(server, SSL_VERIFY_NONE, NULL);
    for (size_t i = 0; !result.done && i < sizeof kinds / sizeof kinds[0]; i++) {
        ERR_clear_error();
        if (certify(server, NULL, kinds[i])) {
            result = shake_hands(client, server);
        }
    }
    return result;
}

bool is_post_quantum(unsigned group_id)
{
    return (group_id >= 0x0200 && group_id <= 0x0202) || (group_id >= 0x11EB && group_id <= 0x11EE);
}

bool has_optional_groups(void)
{
    return OPENSSL_version_major() > 3 || OPENSSL_version_minor() >= 3;
}

bool has_group_tuples(void)
{
    return OPENSSL_version_major() > 3 || OPENSSL_version_minor() >= 5;
}

static double thread_ns(void)
{
    struct timespec time;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

void name_group(handshake_result *result, SSL *end)
{
    const int nid = (int)SSL_get_negotiated_group(end);
    const char *const name = SSL_group_to_name(end, nid);

    /* OpenSSL has no NID for a post-quantum group, and so gives its ID with a flag. */
    result->group_id = nid & TLSEXT_nid_unknown ? (unsigned)nid & 0xFFFF : 0;
    (void)snprintf(result->group, sizeof result->group, "%s", name != NULL ? name : "unknown");
}

handshake_result shake_hands(SSL_CTX *client_context, SSL_CTX *server_context)
{
    enum { MOST_FLIGHTS = 8, BUFFER_LEN = 32768 };
    handshake_result result = {0};
    BIO *client_end = NULL, *server_end = NULL;
    SSL *const client = SSL_new(client_context);
    const bool linked =
        client != NULL && BIO_new_bio_pair(&client_end, BUFFER_LEN, &server_end, BUFFER_LEN);

    result.server_ns -= thread_ns();
    SSL *const server = SSL_new(server_context);
    result.server_ns += thread_ns();

    if (linked && server != NULL) {
        SSL_set_bio(client, client_end, client_end);
        SSL_set_bio(server, server_end, server_end);
        for (int flight = 0; flight < MOST_FLIGHTS && !result.done; flight++) {
            result.done = SSL_connect(client) == 1;
            result.server_ns -= thread_ns();
            result.done &= SSL_accept(server) == 1;
            result.server_ns += thread_ns();
        }
    } else {
        BIO_free(client_end);
        BIO_free(server_end);
    }
    if (result.done) {
        name_group(&result, server);
    }
    SSL_free(client);
    result.server_ns -= thread_ns();
    SSL_free(server);
    result.server_ns += thread_ns();
    return result;
}
