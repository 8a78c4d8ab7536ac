#include "config.h"

#include "report.h"

#include <openssl/crypto.h>
#include <openssl/err.h>

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

CONF *read_config(const char *path)
{
    CONF *const config = NCONF_new(NULL);
    long line = 0;

    if (config != NULL && NCONF_load(config, path, &line) > 0) {
        return config;
    }
    if (line > 0) {
        bad("config", "%s, or a file that it includes, is wrong at line %ld: %s", path, line,
            openssl_reason());
    } else {
        bad("config", "%s cannot be read; check its name and its permissions", path);
    }
    NCONF_free(config);
    return NULL;
}

/* Runs the next statement with each entry of a section, whose name may be NULL. */
#define EACH_ENTRY(entry, config, section)                                                         \
    for (int at = 0; ((entry) = entry_at(config, section, at)) != NULL; at++)

static const CONF_VALUE *entry_at(const CONF *config, const char *section, int index)
{
    return section != NULL ? sk_CONF_VALUE_value(NCONF_get_section(config, section), index) : NULL;
}

/* NCONF_get_string would fall back on the default section. */
static const char *value_of(const CONF *config, const char *section, const char *name)
{
    const CONF_VALUE *entry;

    EACH_ENTRY (entry, config, section) {
        if (strcmp(entry->name, name) == 0) {
            return entry->value;
        }
    }
    return NULL;
}

static const char *section_for(const CONF *config, const char *purpose)
{
    return value_of(config, value_of(config, "default", "openssl_conf"), purpose);
}

static const char *tls_section(const CONF *config)
{
    return value_of(config, section_for(config, "ssl_conf"), "system_default");
}

static const char *module_section(const CONF *config)
{
    const CONF_VALUE *entry;

    EACH_ENTRY (entry, config, section_for(config, "providers")) {
        const char *const module = value_of(config, entry->value, "module");

        if (strcasestr(entry->name, "gezi") != NULL ||
            (module != NULL && strstr(module, "gezi-provider") != NULL)) {
            return entry->value;
        }
    }
    return NULL;
}

void explain_missing_module(const CONF *config)
{
    const char *const section = module_section(config);
    const char *const module = value_of(config, section, "module");
    const char *const activate = value_of(config, section, "activate");
    const char *const folder = getenv("OPENSSL_MODULES");
    char path[PATH_MAX];

    if (section == NULL) {
        bad("module", "no provider that is listed is Gezi; end the configuration with .include and "
                      "the full path of gezi-provider.cnf, and check that the file is there");
        return;
    }
    if (module == NULL || activate == NULL || strcmp(activate, "1") != 0) {
        bad("module", "[%s] needs module = the path of gezi-provider.so, and activate = 1",
            section);
        return;
    }
    (void)snprintf(path, sizeof path, "%s/%s",
                   folder != NULL ? folder : OPENSSL_info(OPENSSL_INFO_MODULES_DIR), module);
    if (dlopen(module[0] == '/' ? module : path, RTLD_NOW) == NULL) {
        bad("module", "%s; correct module = in [%s]", dlerror(), section);
    } else {
        bad("module", "%s did not start; module = in [%s] must name gezi-provider.so", module,
            section);
    }
}

static void check_setting(const char *section, const char *name)
{
    static const char *const known[] = {"module",       "activate", "identity",
                                        "soft_load",    "pool",     "warm_up_low",
                                        "warm_up_high", "counters", "warm_up"};

    for (size_t i = 0; i < sizeof known / sizeof known[0]; i++) {
        if (strcmp(name, known[i]) == 0) {
            return;
        }
    }
    bad("settings",
        "[%s] has no setting %s; it has pool, warm_up, warm_up_low, warm_up_high and "
        "counters",
        section, name);
}

/* Whether the section names a provider's section that is not listed among those in force. */
static const char *lost_provider(const CONF *config, const char *section)
{
    const CONF_VALUE *entry;

    EACH_ENTRY (entry, config, section) {
        if (value_of(config, entry->value, "activate") != NULL &&
            value_of(config, section_for(config, "providers"), entry->name) == NULL) {
            return entry->name;
        }
    }
    return NULL;
}

void check_sections(const CONF *config)
{
    STACK_OF(OPENSSL_CSTRING) *const sections = NCONF_get_section_names(config);
    const char *const tls = tls_section(config), *const module = module_section(config);
    const char *const providers = section_for(config, "providers");
    const CONF_VALUE *entry;
    const char *section;

    EACH_ENTRY (entry, config, module) {
        check_setting(module, entry->name);
    }
    while (module != NULL && providers != NULL && (section = sk_OPENSSL_CSTRING_pop(sections))) {
        const char *const other_tls = value_of(config, section, "system_default");
        const char *const lost = lost_provider(config, section);

        if (tls != NULL && other_tls != NULL && strcmp(other_tls, tls) != 0) {
            bad("config",
                "the TLS settings in [%s] no longer apply; move those you want to [%s], "
                "and delete system_default from [%s]",
                other_tls, tls, section);
        }
        if (lost != NULL) {
            bad("config", "the provider %s no longer loads; move its line from [%s] to [%s]", lost,
                section, providers);
        }
    }
    sk_OPENSSL_CSTRING_free(sections);
    ERR_clear_error();
}

/* The last line counts, and Curves is its older name. */
const char *groups_line(const CONF *config)
{
    const CONF_VALUE *entry;
    const char *line = NULL;

    EACH_ENTRY (entry, config, tls_section(config)) {
        if (strcasecmp(entry->name, "Groups") == 0 || strcasecmp(entry->name, "Curves") == 0) {
            line = entry->value;
        }
    }
    return line;
}
