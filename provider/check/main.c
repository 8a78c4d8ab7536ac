/* gezi-tls-check: shows what TLS programs get from OpenSSL's configuration. */
#include "config.h"
#include "handshake.h"
#include "report.h"

#include <openssl/err.h>
#include <openssl/provider.h>

#include <stdio.h>
#include <string.h>

static const char usage[] =
    "Usage: gezi-tls-check [CONFIG]\n"
    "Checks that OpenSSL loads Gezi and negotiates a post-quantum group with it. CONFIG is by\n"
    "default the file that every program reads. Exits with 1 if anything needs changing.\n";

static const char *text_of(const OSSL_PROVIDER *provider, const char *name)
{
    const char *text = "";

    (void)OSSL_PROVIDER_get_params(
        provider, (OSSL_PARAM[]){OSSL_PARAM_utf8_ptr(name, (void *)&text, 0), OSSL_PARAM_END});
    return text;
}

static uint64_t count_of(const OSSL_PROVIDER *provider, const char *name)
{
    uint64_t count = 0;

    (void)OSSL_PROVIDER_get_params(provider,
                                   (OSSL_PARAM[]){OSSL_PARAM_uint64(name, &count), OSSL_PARAM_END});
    return count;
}

static int note_gezi(OSSL_PROVIDER *provider, void *found)
{
    if (strcmp(text_of(provider, "name"), "Gezi") == 0) {
        *(OSSL_PROVIDER **)found = provider;
    }
    return 1;
}

static void check_module(OSSL_LIB_CTX *library, const OSSL_PROVIDER *gezi)
{
    EVP_KEYMGMT *const x25519 = EVP_KEYMGMT_fetch(library, "X25519", NULL);
    EVP_MD *const hash = EVP_MD_fetch(library, "SHA256", NULL);

    good("module", "Gezi %s, on the %s back end", text_of(gezi, "version"),
         text_of(gezi, "buildinfo"));
    if (text_of(gezi, "problem")[0] != '\0') {
        bad("settings", "%s", text_of(gezi, "problem"));
    }
    if (hash == NULL) {
        bad("module", "OpenSSL's own algorithms are gone; list and activate the default provider, "
                      "and keep the ? in default_properties = ?provider=gezi");
    } else if (x25519 == NULL || EVP_KEYMGMT_get0_provider(x25519) != gezi) {
        bad("module", "OpenSSL prefers its own X25519; set default_properties = ?provider=gezi");
    }
    EVP_MD_free(hash);
    EVP_KEYMGMT_free(x25519);
    ERR_clear_error();
}

static bool accepts(SSL_CTX *context, const char *groups)
{
    const bool accepted = SSL_CTX_set1_groups_list(context, groups);

    ERR_clear_error();
    return accepted;
}

static void check_groups(OSSL_LIB_CTX *library, const char *line)
{
    SSL_CTX *const context = SSL_CTX_new_ex(library, NULL, TLS_method());
    char *const names = line != NULL ? strdup(line) : NULL;

    if (line == NULL) {
        good("groups", "there is no Groups line, so OpenSSL's own list applies");
    } else if (context != NULL && accepts(context, line)) {
        good("groups", "%s", line);
    } else if (context != NULL && names != NULL) {
        char *rest = names, *name;

        while ((name = strsep(&rest, ":")) != NULL && accepts(context, name)) {
        }
        if (name == NULL) {
            bad("groups", "OpenSSL drops the whole Groups line; name each group once");
        } else {
            bad("groups",
                "OpenSSL drops the whole Groups line, as it knows no group \"%s\"; names "
                "are exact, and parted by colons",
                name);
        }
    }
    free(names);
    SSL_CTX_free(context);
}

static bool is_post_quantum(unsigned group_id)
{
    return (group_id >= 0x0200 && group_id <= 0x0202) || (group_id >= 0x11EB && group_id <= 0x11EE);
}

static void check_handshake(OSSL_LIB_CTX *library, const OSSL_PROVIDER *gezi)
{
    SSL_CTX *const client = SSL_CTX_new_ex(library, NULL, TLS_client_method());
    SSL_CTX *const server = SSL_CTX_new_ex(library, NULL, TLS_server_method());
    handshake_result result = {0};

    ERR_clear_error();
    if (client != NULL && server != NULL && certify(server, library, "ED25519")) {
        result = shake_hands(client, server);
    }
    if (!result.done) {
        bad("handshake", "none can be made: %s", openssl_reason());
    } else if (!is_post_quantum(result.group_id)) {
        bad("handshake",
            "%s, which is not post-quantum; allow TLS 1.3, and begin the Groups line "
            "with X25519MLKEM768",
            result.group);
    } else {
        good("handshake", "%s", result.group);
    }
    if (result.done) {
        const bool kem = gezi != NULL && count_of(gezi, "encaps") > 0;
        const bool exchange = gezi != NULL && result.group_id == 0 && count_of(gezi, "derive") > 0;
        const char *const signer =
            gezi != NULL && count_of(gezi, "verify") > 0 ? "Gezi" : "OpenSSL";

        if (kem || exchange) {
            good("arithmetic", "Gezi did the key exchange, and %s the Ed25519 signature", signer);
        } else {
            bad("arithmetic", "OpenSSL did the key exchange, and %s the Ed25519 signature%s",
                signer,
                gezi != NULL ? "; list the provider first and as Gezi, with a capital, and put one "
                               "of its groups first"
                             : "");
        }
    }
    SSL_CTX_free(server);
    SSL_CTX_free(client);
}

static void check(const char *path, const CONF *config)
{
    OSSL_LIB_CTX *const library = OSSL_LIB_CTX_get0_global_default();
    OSSL_PROVIDER *gezi = NULL;

    if (CONF_modules_load(config, NULL, 0) > 0) {
        good("config", "%s", path);
    } else {
        bad("config", "%s: %s", path, openssl_reason());
    }
    check_sections(config);
    OSSL_PROVIDER_do_all(library, note_gezi, (void *)&gezi);
    if (gezi != NULL) {
        check_module(library, gezi);
    } else {
        explain_missing_module(config);
    }
    check_groups(library, groups_line(config));
    check_handshake(library, gezi);
}

int main(int argc, char **argv)
{
    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
        const bool asked = strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0;

        (void)fputs(usage, asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    OPENSSL_init_ssl(OPENSSL_INIT_NO_LOAD_CONFIG, NULL);
    OPENSSL_load_builtin_modules();
    good("openssl", "%s", OpenSSL_version(OPENSSL_FULL_VERSION_STRING));

    char *const usual = CONF_get1_default_config_file();
    const char *const path = argc == 2 ? argv[1] : usual;
    CONF *const config = read_config(path);

    if (config != NULL) {
        check(path, config);
    }
    NCONF_free(config);
    OPENSSL_free(usual);
    return !all_is_well();
}
