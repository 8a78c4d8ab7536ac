#include "module.h"

#include "config.h"
#include "report.h"

#include <openssl/crypto.h>

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

void explain_missing_module(const CONF *config)
{
    const char *const section = gezi_section(config);
    const char *const module = value_of(config, section, "module");
    const char *const activate = value_of(config, section, "activate");
    const char *const folder = getenv("OPENSSL_MODULES");
    char path[PATH_MAX];

    if (section == NULL) {
        bad("module", "no provider that is listed is Gezi; run gezi-tls-setup");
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

void check_settings(const CONF *config)
{
    const char *const section = gezi_section(config);
    const CONF_VALUE *entry;

    EACH_ENTRY (entry, config, section) {
        check_setting(section, entry->name);
    }
}
