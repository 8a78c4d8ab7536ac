/*
 * Prints what a TLS client gets from the configuration in OPENSSL_CONF: its lowest version, the
 * number of errors that making its context left in the queue, and its hello. With "fresh" it uses a
 * library context of its own, and with "load" it only loads the file. It builds with 1.1.1 too.
 */
#include <openssl/conf.h>
#include <openssl/err.h>
#include <openssl/ssl.h>

#include <stdio.h>
#include <string.h>

static void print_errors(void)
{
    int errors = 0;

    while (ERR_get_error() != 0) {
        errors++;
    }
    printf("errors=%d\n", errors);
}

static SSL_CTX *new_context(const char *mode)
{
#if OPENSSL_VERSION_NUMBER >= 0x30000000
    if (strcmp(mode, "fresh") == 0) {
        return SSL_CTX_new_ex(OSSL_LIB_CTX_new(), NULL, TLS_client_method());
    }
#endif
    (void)mode;
    return SSL_CTX_new(TLS_client_method());
}

int main(int argc, char **argv)
{
    const char *const mode = argc > 1 ? argv[1] : "";

    if (strcmp(mode, "load") == 0) {
        OPENSSL_load_builtin_modules();
        printf("loaded=%d\n", CONF_modules_load_file(NULL, NULL, 0));
        print_errors();
        return 0;
    }
    SSL_CTX *const context = new_context(mode);
    SSL *const client = context != NULL ? SSL_new(context) : NULL;

    if (client == NULL) {
        ERR_print_errors_fp(stderr);
        return 1;
    }
    print_errors();
    printf("minimum=%lx\nhello=", (unsigned long)SSL_CTX_get_min_proto_version(context));
    SSL_set_bio(client, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    (void)SSL_connect(client);
    for (unsigned char byte; BIO_read(SSL_get_wbio(client), &byte, 1) == 1;) {
        printf("%02x", byte);
    }
    putchar('\n');
    SSL_free(client);
    SSL_CTX_free(context);
    return 0;
}
