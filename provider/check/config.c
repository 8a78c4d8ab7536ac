#include "config.h"

#include "report.h"
#include "text.h"

#include <string.h>
#include <strings.h>

CONF *parse_config(const char *text, const char *path)
{
    CONF *const config = NCONF_new(NULL);
    BIO *const source = BIO_new_mem_buf(text, -1);
    long line = 0;
    const bool parsed =
        config != NULL && source != NULL && NCONF_load_bio(config, source, &line) > 0;

    BIO_free(source);
    if (parsed) {
        return config;
    }
    bad("config", "%s, or a file that it includes, is wrong at line %ld: %s", path, line,
        openssl_reason());
    NCONF_free(config);
    return NULL;
}

const char *last_section(const char *text, const char *path)
{
    CONF *const config = parse_config(format("%s\n\ngezi_last_line = 1\n", text), path);
    STACK_OF(OPENSSL_CSTRING) *const names =
        config != NULL ? NCONF_get_section_names(config) : NULL;
    const char *last = NULL;

    for (int i = 0; i < sk_OPENSSL_CSTRING_num(names); i++) {
        if (value_of(config, sk_OPENSSL_CSTRING_value(names, i), "gezi_last_line") != NULL) {
            last = format("%s", sk_OPENSSL_CSTRING_value(names, i));
        }
    }
    sk_OPENSSL_CSTRING_free(names);
    NCONF_free(config);
    return last;
}

const CONF_VALUE *entry_at(const CONF *config, const char *section, int index)
{
    return section != NULL ? sk_CONF_VALUE_value(NCONF_get_section(config, section), index) : NULL;
}

/* NCONF_get_string would fall back on the default section. */
const char *value_of(const CONF *config, const char *section, const char *name)
{
    const CONF_VALUE *entry;

    EACH_ENTRY (entry, config, section) {
        if (strcmp(entry->name, name) == 0) {
            return entry->value;
        }
    }
    return NULL;
}

/* OpenSSL follows at most three links, and the limit also ends a cycle. */
bool leads_to_section(const CONF *config, const CONF_VALUE *entry, int depth)
{
    return depth < 3 && NCONF_get_section(config, entry->value) != NULL;
}

const char *init_section(const CONF *config)
{
    return value_of(config, "default", "openssl_conf");
}

/* A module may be listed several times, with a dot and a suffix. The last one counts. */
const char *section_for(const CONF *config, const char *module)
{
    const size_t len = strlen(module);
    const CONF_VALUE *entry;
    const char *section = NULL;

    EACH_ENTRY (entry, config, init_section(config)) {
        if (strcspn(entry->name, ".") == len && strncmp(entry->name, module, len) == 0) {
            section = entry->value;
        }
    }
    return section;
}

const char *tls_section(const CONF *config)
{
    return value_of(config, section_for(config, "ssl_conf"), "system_default");
}

const char *gezi_section(const CONF *config)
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

/* libssl skips a prefix that ends in a dot, and Curves is the older name. */
bool sets_groups(const CONF_VALUE *entry)
{
    const char *const dot = strchr(entry->name, '.');
    const char *const command = dot != NULL ? dot + 1 : entry->name;

    return strcasecmp(command, "Groups") == 0 || strcasecmp(command, "Curves") == 0;
}

const CONF_VALUE *groups_entry(const CONF *config)
{
    const CONF_VALUE *entry, *last = NULL;

    EACH_ENTRY (entry, config, tls_section(config)) {
        last = sets_groups(entry) ? entry : last;
    }
    return last;
}
