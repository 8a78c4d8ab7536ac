/* gezi-tls-check: shows what TLS programs get from OpenSSL's configuration. */
#include "baseline.h"
#include "config.h"
#include "connect.h"
#include "handshake.h"
#include "module.h"
#include "policy.h"
#include "report.h"
#include "text.h"

#include <openssl/err.h>
#include <openssl/provider.h>

#include <stdio.h>
#include <string.h>

static const char usage[] =
    "Usage: gezi-tls-check [CONFIG]\n"
    "       gezi-tls-check --connect HOST:PORT\n"
    "Checks that OpenSSL loads Gezi, negotiates a post-quantum group with it, and has lost no\n"
    "other setting. CONFIG is by default the file that every program reads. With --connect, it\n"
    "asks a running service which group it picks. Exits with 1 if anything needs changing.\n";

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
                      "and require no provider=gezi in default_properties");
    } else if (x25519 == NULL || EVP_KEYMGMT_get0_provider(x25519) != gezi) {
        bad("module", "OpenSSL prefers another provider's X25519; list Gezi first, and see that "
                      "default_properties names no other provider");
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

static void check_handshake(OSSL_LIB_CTX *library, const OSSL_PROVIDER *gezi)
{
    SSL_CTX *const client = SSL_CTX_new_ex(library, NULL, TLS_client_method());
    SSL_CTX *const server = SSL_CTX_new_ex(library, NULL, TLS_server_method());
    const handshake_result result = shake_hands_by_policy(client, server);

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
        const bool is_on_a_nist_curve = result.group_id == 0x11EB || result.group_id == 0x11ED;

        if (kem || exchange) {
            good("arithmetic", "Gezi did the key exchange, and %s the signature",
                 count_of(gezi, "verify") > 0 ? "Gezi" : "OpenSSL");
        } else if (gezi != NULL && is_on_a_nist_curve) {
            good("arithmetic", "OpenSSL did the key exchange, in a group that Gezi lacks");
        } else {
            bad("arithmetic", "OpenSSL did the key exchange%s",
                gezi != NULL ? "; list the provider first and as Gezi, with a capital, and put one "
                               "of its groups first"
                             : "");
        }
    }
    SSL_CTX_free(server);
    SSL_CTX_free(client);
}

/* Compares the policy with that of the same file without Gezi's lines. */
static void check_policy(const char *path, const char *text, const CONF *config)
{
    baseline base;

    if (!find_baseline(&base, text, path)) {
        return;
    }
    const char *const without = without_old_include(base.text);
    const char *const providers = section_for(config, "providers");
    const bool is_old = providers != NULL && strcmp(providers, "gezi_providers") == 0;

    if (strcmp(without, text) != 0) {
        const char *const before = policy_of(without), *const after = policy_of(text);

        if (before != NULL && after != NULL && check_nothing_lost(before, after)) {
            good("policy", "every other setting still applies");
        } else if (before != NULL && after != NULL && !is_old) {
            note("policy", "run gezi-tls-setup again, for these settings and this OpenSSL");
        }
    } else if (is_old) {
        bad("policy", "gezi-provider.cnf may have replaced other settings, and this file does not "
                      "include it directly; remove the .include of it");
    }
    if (base.foreign != NULL) {
        note("config", "move %s out of Gezi's block, to [%s]; until then gezi-tls-setup refuses",
             base.foreign->text, base.foreign_belongs_in);
    }
    if (is_old) {
        note("config", "gezi-provider.cnf replaces the system's settings; run gezi-tls-setup to "
                       "migrate from it");
    }
}

static void check(const char *path, const char *text, const CONF *config)
{
    OSSL_LIB_CTX *const library = OSSL_LIB_CTX_get0_global_default();
    OSSL_PROVIDER *gezi = NULL;

    if (CONF_modules_load(config, NULL, 0) > 0) {
        good("config", "%s", path);
    } else {
        bad("config", "%s: %s", path, openssl_reason());
    }
    check_settings(config);
    OSSL_PROVIDER_do_all(library, note_gezi, (void *)&gezi);
    if (gezi != NULL) {
        check_module(library, gezi);
    } else {
        explain_missing_module(config);
    }
    check_policy(path, text, config);
    check_groups(library, groups_entry(config) != NULL ? groups_entry(config)->value : NULL);
    check_handshake(library, gezi);
}

static void check_file(const char *given)
{
    char *const usual = CONF_get1_default_config_file();
    const char *const path = given != NULL ? given : usual, *const text = read_text(path);
    CONF *const config = text != NULL && check_marks(text, path) ? parse_config(text, path) : NULL;

    if (config != NULL) {
        check(path, text, config);
    }
    NCONF_free(config);
    OPENSSL_free(usual);
}

int main(int argc, char **argv)
{
    const char *const first = argc > 1 ? argv[1] : "";
    const bool connects = argc == 3 && strcmp(first, "--connect") == 0;

    OPENSSL_init_ssl(OPENSSL_INIT_NO_LOAD_CONFIG, NULL);
    OPENSSL_load_builtin_modules();
    if (strcmp(first, PRINT_POLICY) == 0) {
        return print_policy();
    }
    if (!connects && (argc > 2 || first[0] == '-')) {
        const bool asked = strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0;

        (void)fputs(usage, asked ? stdout : stderr);
        return asked ? 0 : EXIT_BAD_INPUT;
    }
    good("openssl", "%s", OpenSSL_version(OPENSSL_FULL_VERSION_STRING));
    if (connects) {
        check_service(argv[2]);
    } else {
        check_file(argv[1]);
    }
    return all_is_well() ? 0 : EXIT_CHECK_FAILED;
}
