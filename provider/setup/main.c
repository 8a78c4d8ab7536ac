/* gezi-tls-setup: turns the provider on in OpenSSL's configuration, or off again. */
#include "../check/config.h"
#include "../check/policy.h"
#include "../check/report.h"
#include "../check/text.h"
#include "block.h"
#include "replace.h"

#include <openssl/ssl.h>

#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: gezi-tls-setup [--config FILE] [--module FILE] [--dry-run] [--undo]\n"
    "Adds a marked block to OpenSSL's configuration, which gives TLS a post-quantum key exchange.\n"
    "It changes the file only if every setting that is there still applies afterwards.\n"
    "  --config FILE  by default, the file that every program reads\n"
    "  --module FILE  by default, the gezi-provider.so that was installed with this program\n"
    "  --dry-run      show the block, and change nothing\n"
    "  --undo         give the file back as it was\n"
    "Exit status: 0 success, 1 refused, 2 bad usage or a file that cannot be read or written.\n";

typedef struct {
    const char *path, *module;
    bool is_dry, undoes;
} options;

static int save(const options *given, const char *old, const char *text, const char *outcome)
{
    if (strcmp(old, text) == 0) {
        good("config", "%s needs no change", given->path);
    } else if (given->is_dry) {
        good("config", "%s would be changed, but this is a dry run", given->path);
    } else if (replace_file(given->path, text)) {
        good("config", "%s: %s; restart the services", given->path, outcome);
    } else {
        return EXIT_BAD_INPUT;
    }
    return 0;
}

static int undo(const options *given, const char *text)
{
    if (block_of(text) == NULL) {
        return save(given, text, without_old_include(text), "the old .include is gone");
    }
    const char *const before = with_old_include_restored(without_block(text));

    if (strcmp(before, without_old_include(before)) != 0) {
        note("config", "this brings back the old .include of Gezi; --undo again removes that too");
    }
    return save(given, text, before, "the block is gone");
}

static bool check_not_fips(const char *policy)
{
    FILE *const flag = fopen("/proc/sys/crypto/fips_enabled", "r");
    const char *const sign = flag != NULL && fgetc(flag) == '1' ? "the kernel is in FIPS mode"
                                                                : policy_value(policy, IS_FIPS);

    if (flag != NULL) {
        (void)fclose(flag);
    }
    return sign == NULL ||
           bad("policy", "this is a FIPS system, as %s, and Gezi is not a FIPS module", sign);
}

static bool check_fit_for_gezi(const char *path, const char *policy)
{
    if (!check_not_fips(policy)) {
        return false;
    }
    if (policy_value(policy, FAULT) != NULL) {
        return bad("config", "OpenSSL cannot load %s as it is: %s", path,
                   policy_value(policy, FAULT));
    }
    return policy_value(policy, HAS_GEZI) == NULL ||
           bad("config",
               "%s, or a file that it includes, loads Gezi by other lines; remove those, or the "
               ".include of gezi-provider.cnf",
               path);
}

/* The lines that are about to be replaced may hold TLS settings that their user added. */
static bool check_no_stray_settings(const setting_up *job)
{
    const char *const tls = tls_section(job->earlier);
    const CONF_VALUE *entry;

    EACH_ENTRY (entry, job->earlier, tls) {
        const char *const outside = value_of(job->config, tls, entry->name);

        if (!sets_groups(entry) && (outside == NULL || strcmp(outside, entry->value) != 0)) {
            return bad("config", "%s = %s would be lost; move it out of Gezi's lines, to [%s]",
                       entry->name, entry->value, tls);
        }
    }
    return true;
}

static bool check_result(const setting_up *job, const char *policy)
{
    const char *const gezi = policy_value(policy, HAS_GEZI);

    if (gezi == NULL || policy_value(policy, FAULT) != NULL) {
        return bad("module", "OpenSSL does not load %s as Gezi's provider; see --module",
                   job->module);
    }
    if (!check_nothing_lost(job->policy, policy)) {
        return own_groups(job) != NULL &&
               bad("groups", "your own Groups line for Gezi may be the cause: %s", own_groups(job));
    }
    if (strcmp(gezi, "preferred") != 0) {
        return bad("module", "default_properties, or the order of the providers, passes Gezi over");
    }
    if (policy_value(policy, GROUPS_DROPPED) != NULL &&
        policy_value(policy, POST_QUANTUM) == NULL) {
        return bad("groups", "OpenSSL drops this Groups line, so correct its names: %s",
                   policy_value(policy, GROUPS_DROPPED));
    }
    if (policy_value(policy, POST_QUANTUM) == NULL) {
        return bad("handshake", "none is post-quantum under this policy, which must allow TLS 1.3 "
                                "and X25519MLKEM768");
    }
    good("policy", "every other setting still applies");
    good("handshake", "%s", policy_value(policy, POST_QUANTUM));
    return true;
}

/* The new text, or NULL after a report. It gets a Groups line only if it needs one. */
static const char *checked_text(const setting_up *job)
{
    const char *text = with_block(job, NULL);
    const char *policy = text != NULL ? policy_of(text) : NULL;

    if (policy != NULL && (policy_value(policy, POST_QUANTUM) == NULL || own_groups(job) != NULL)) {
        const char *const in_force = policy_value(policy, GROUPS_ENTRY);
        const CONF_VALUE *const last = groups_entry(job->config);

        text = with_block(job, in_force != NULL ? in_force : last != NULL ? last->name : "Groups");
        policy = text != NULL ? policy_of(text) : NULL;
    }
    return policy != NULL && check_result(job, policy) ? text : NULL;
}

/* OpenSSL would look for a relative path in its own folder. */
static const char *module_for(const options *given, const setting_up *job)
{
    const char *const earlier = job->earlier_block != NULL
                                    ? value_of(job->earlier, gezi_section(job->earlier), "module")
                                    : NULL;
    char folder[PATH_MAX];

    if (given->module == NULL) {
        return earlier != NULL ? earlier : own_module();
    }
    return given->module[0] != '/' && realpath(".", folder) != NULL
               ? format("%s/%s", folder, given->module)
               : given->module;
}

static int set_up(const options *given, const char *old)
{
    setting_up job = {.text = with_old_include_retired(without_block(old)),
                      .earlier_block = block_of(old)};
    CONF *const earlier = parse_config(old, given->path);
    CONF *const config = earlier != NULL ? parse_config(job.text, given->path) : NULL;
    int status = EXIT_BAD_INPUT;

    if (config != NULL && (job.policy = policy_of(job.text)) != NULL) {
        job.earlier = earlier;
        job.config = config;
        job.module = module_for(given, &job);
        const char *const text =
            check_fit_for_gezi(given->path, job.policy) && check_no_stray_settings(&job)
                ? checked_text(&job)
                : NULL;

        if (text != NULL && given->is_dry) {
            printf("\n%s\n\n", block_of(text));
        }
        status = text != NULL ? save(given, old, text, "Gezi is on") : EXIT_CHECK_FAILED;
    }
    NCONF_free(config);
    NCONF_free(earlier);
    return status;
}

/* Exits on bad usage, or after the help. */
static options read_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"config", required_argument, NULL, 'c'}, {"module", required_argument, NULL, 'm'},
        {"dry-run", no_argument, NULL, 'd'},      {"undo", no_argument, NULL, 'u'},
        {"help", no_argument, NULL, 'h'},         {0}};
    options given = {0};
    int found;

    while ((found = getopt_long(argc, argv, "h", known, NULL)) != -1 && strchr("cmdu", found)) {
        given.path = found == 'c' ? optarg : given.path;
        given.module = found == 'm' ? optarg : given.module;
        given.is_dry |= found == 'd';
        given.undoes |= found == 'u';
    }
    if (found != -1 || optind != argc) {
        (void)fputs(usage, found == 'h' ? stdout : stderr);
        exit(found == 'h' ? 0 : EXIT_BAD_INPUT);
    }
    return given;
}

int main(int argc, char **argv)
{
    OPENSSL_init_ssl(OPENSSL_INIT_NO_LOAD_CONFIG, NULL);
    OPENSSL_load_builtin_modules();
    if (argc == 2 && strcmp(argv[1], PRINT_POLICY) == 0) {
        return print_policy();
    }
    options given = read_options(argc, argv);
    char *const usual = CONF_get1_default_config_file();

    given.path = format("%s", given.path != NULL ? given.path : usual);
    OPENSSL_free(usual);
    good("openssl", "%s", OpenSSL_version(OPENSSL_FULL_VERSION_STRING));
    const char *const text = read_text(given.path);

    if (text == NULL || !check_marks(text, given.path)) {
        return EXIT_BAD_INPUT;
    }
    return given.undoes ? undo(&given, text) : set_up(&given, text);
}
