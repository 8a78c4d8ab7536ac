#include "connect.h"

#include "handshake.h"
#include "report.h"
#include "text.h"

#include <openssl/err.h>
#include <openssl/provider.h>
#include <openssl/x509v3.h>

#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { PATIENCE_S = 10 };

/* No configuration is loaded, so that the answer is the service's and not this machine's. */
static SSL_CTX *client_with_every_group(void)
{
    const char *const module = own_module();
    const char *const groups = "X25519MLKEM768:curveSM2MLKEM768:MLKEM768:MLKEM1024:MLKEM512:"
                               "X25519:P-256:P-384:P-521:X448:ffdhe2048:ffdhe3072:ffdhe4096";

    if (OSSL_PROVIDER_load(NULL, module) == NULL || OSSL_PROVIDER_load(NULL, "default") == NULL) {
        bad("module", "%s does not load: %s", module, openssl_reason());
        return NULL;
    }
    SSL_CTX *const context = SSL_CTX_new(TLS_client_method());

    /* The longer list has the hybrids that only OpenSSL 3.5 and later know. */
    if (context != NULL &&
        (SSL_CTX_set1_groups_list(context,
                                  format("%s:SecP256r1MLKEM768:SecP384r1MLKEM1024", groups)) ||
         SSL_CTX_set1_groups_list(context, groups))) {
        ERR_clear_error();
        return context;
    }
    bad("client", "%s", openssl_reason());
    SSL_CTX_free(context);
    return NULL;
}

static volatile sig_atomic_t is_late;

/* The signal interrupts the blocked system call, so the handler only has to record it. */
static void on_alarm(int number)
{
    is_late = number;
}

static bool connect_to(BIO *connection, const char *address)
{
    SSL *client = NULL;

    if (connection == NULL || BIO_set_conn_hostname(connection, address) <= 0 ||
        BIO_get_ssl(connection, &client) <= 0) {
        return false;
    }
    const char *const host = BIO_get_conn_hostname(connection);
    ASN1_OCTET_STRING *const numeric = host != NULL ? a2i_IPADDRESS(host) : NULL;
    const bool is_named = host != NULL && numeric == NULL;

    ASN1_OCTET_STRING_free(numeric);
    return (!is_named || SSL_set_tlsext_host_name(client, host)) && BIO_do_connect(connection) > 0;
}

void check_service(const char *address)
{
    SSL_CTX *const context = client_with_every_group();
    handshake_result result = {0};
    SSL *client = NULL;

    if (context == NULL) {
        return;
    }
    BIO *const connection = BIO_new_ssl_connect(context);

    (void)signal(SIGPIPE, SIG_IGN);
    (void)sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
    (void)alarm(PATIENCE_S);
    if (!connect_to(connection, address) || BIO_get_ssl(connection, &client) <= 0) {
        bad("service", "no TLS handshake with %s: %s", address,
            is_late ? "it does not answer" : openssl_reason());
    } else {
        name_group(&result, client);
        if (is_post_quantum(result.group_id)) {
            good("service", "%s picks %s; its certificate was not checked", address, result.group);
        } else {
            bad("service",
                "%s picks %s in %s, which is not post-quantum; restart it, and see that it has no "
                "list of groups of its own",
                address, result.group, SSL_get_version(client));
        }
    }
    BIO_free_all(connection);
    SSL_CTX_free(context);
}
