/*
 * A later value replaces an earlier one, and OpenSSL reads only the sections that its init section
 * names. So the block adds entries to those very sections, and changes no value that is already
 * set. The one exception, Groups, refers to the earlier value, and so follows when that is changed.
 *
 * It leaves default_properties alone, where FIPS mode lives: being listed first is enough.
 */
#include "block.h"

#include "../check/config.h"
#include "../check/policy.h"
#include "../check/text.h"

#include <openssl/crypto.h>

#include <string.h>

#define HYBRID "X25519MLKEM768"
#define FALLBACK "without_gezi.Groups"
#define MODULE_SECTION "gezi_module"
#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* What the included file of release 0.1.0 had, unless its user changed it. */
#define OLD_GROUPS                                                                                 \
    HYBRID ":X25519:P-256:X448:P-521:P-384:ffdhe2048:ffdhe3072:ffdhe4096:ffdhe6144:ffdhe8192"

typedef struct {
    const setting_up *job;
    const char *line_end, *lines, *section;
} writer;

static void add_line(writer *self, const char *line)
{
    self->lines = format("%s%s%s", self->lines, line, self->line_end);
}

static void enter(writer *self, const char *section)
{
    if (self->section == NULL || strcmp(self->section, section) != 0) {
        add_line(self, format("[%s]", section));
        self->section = section;
    }
}

/* The value is in the file's syntax. */
static void add(writer *self, const char *section, const char *name, const char *value)
{
    enter(self, section);
    add_line(self, format("%s = %s", name, value));
}

/* Text as a value. Outside quotes, a backslash keeps any character and also spells line ends. */
static const char *escaped(const char *text)
{
    const char *result = "";

    for (const char *c = text; *c != '\0'; c++) {
        const bool is_plain = strchr(WORD_CHARACTERS "/.:-+?*@=,", *c) != NULL || (*c & 0x80) != 0;
        const bool is_last_space = c[1] == '\0' && strchr(" \t", *c) != NULL;

        result = is_last_space ? format("%s\"%c\"", result, *c)
                               : format("%s%s%c", result, is_plain ? "" : "\\",
                                        *c == '\n'   ? 'n'
                                        : *c == '\r' ? 'r'
                                                     : *c);
    }
    return result;
}

/*
 * The section that an entry names, made if there is none. A new one gets its usual name, so that it
 * merges with what an administrator adds later, unless an unused section has that name now.
 */
static const char *section_named_by(writer *self, const char *existing, const char *parent,
                                    const char *entry, const char *usual)
{
    if (existing != NULL) {
        return existing;
    }
    const char *const name =
        entry_at(self->job->config, usual, 0) == NULL ? usual : format("gezi_%s", usual);

    add(self, parent, entry, name);
    return name;
}

/* The old included file told its users to list their other providers there. */
static void keep_other_providers(writer *self, const char *providers)
{
    const setting_up *const job = self->job;
    const char *const earlier = section_for(job->earlier, "providers");
    const CONF_VALUE *entry, *setting;

    EACH_ENTRY (entry, job->earlier, earlier) {
        if (strcmp(entry->name, "default") == 0 || strcasestr(entry->name, "gezi") != NULL ||
            value_of(job->config, section_for(job->config, "providers"), entry->name) != NULL) {
            continue;
        }
        add(self, providers, entry->name, escaped(entry->value));
        EACH_ENTRY (setting, job->earlier, entry->value) {
            if (value_of(job->config, entry->value, setting->name) == NULL) {
                add(self, entry->value, setting->name, escaped(setting->value));
            }
        }
    }
}

static bool is_word(const char *name)
{
    return name[strspn(name, WORD_CHARACTERS)] == '\0';
}

/* A reference to an earlier value. OpenSSL reads [default] if its own section lacks it. */
static const char *earlier_or(writer *self, const char *section, const char *name,
                              const char *otherwise)
{
    const char *const reference = format("${%s::%s}", section, name);

    enter(self, "default");
    add_line(self, format("# What %s gives where that section has no such line.", reference));
    add(self, "default", name, otherwise);
    return reference;
}

/* Setting an entry again moves it to the end. The default provider keeps its rank among the rest.
 */
static void move_behind_gezi(writer *self, const char *providers)
{
    const CONF_VALUE *entry;
    bool follows_default = false;

    EACH_ENTRY (entry, self->job->config, providers) {
        if (follows_default && is_word(providers) && is_word(entry->name)) {
            enter(self, "gezi_not_activated");
            add(self, providers, entry->name,
                earlier_or(self, providers, entry->name, "gezi_not_activated"));
        } else if (follows_default || strcmp(entry->name, "default") == 0) {
            add(self, providers, entry->name, escaped(entry->value));
            follows_default = true;
        }
    }
}

static void add_providers(writer *self, const char *init)
{
    const setting_up *const job = self->job;
    const char *const existing = section_for(job->config, "providers");
    const char *const providers =
        section_named_by(self, existing, init, "providers", "provider_sect");

    enter(self, providers);
    add_line(self, "# The first provider is preferred. OpenSSL may sort them, hence the capital.");
    add(self, providers, "Gezi", MODULE_SECTION);
    move_behind_gezi(self, providers);
    /* OpenSSL loads its default provider unasked only while no other is activated. */
    if (policy_value(job->policy, "the provider default is loaded") != NULL) {
        const char *const stock = section_named_by(self, value_of(job->config, existing, "default"),
                                                   providers, "default", "default_sect");

        if (value_of(job->config, stock, "activate") == NULL) {
            add(self, stock, "activate", "1");
        }
    }
    keep_other_providers(self, providers);
}

static void add_module(writer *self)
{
    static const char *const examples[][2] = {{"pool", "0"}, {"warm_up", "0"}};
    const CONF *const earlier = self->job->earlier;
    const char *const section = gezi_section(earlier);
    const CONF_VALUE *entry;

    add(self, MODULE_SECTION, "module", escaped(self->job->module));
    add(self, MODULE_SECTION, "activate", "1");
    add_line(self, "# Your settings here are kept when gezi-tls-setup runs again.");
    EACH_ENTRY (entry, earlier, section) {
        if (strcmp(entry->name, "module") != 0 && strcmp(entry->name, "activate") != 0) {
            add(self, MODULE_SECTION, entry->name, escaped(entry->value));
        }
    }
    for (size_t i = 0; i < sizeof examples / sizeof examples[0]; i++) {
        if (value_of(earlier, section, examples[i][0]) == NULL) {
            add_line(self, format("# %s = %s", examples[i][0], examples[i][1]));
        }
    }
}

static bool has_tuples(void)
{
    return OPENSSL_version_major() > 3 || OPENSSL_version_minor() >= 5;
}

/* From 3.5 on, a slash makes a server ask for the hybrid, and a star makes a client send it. */
static const char *hybrid_first(void)
{
    return has_tuples() ? "*" HYBRID "/" : HYBRID ":";
}

const char *own_groups(const setting_up *job)
{
    const char *const block = job->earlier_block;
    const char *const fallback = block != NULL ? strstr(block, FALLBACK) : NULL;
    const char *const line =
        block != NULL ? policy_value(fallback != NULL ? fallback : block, "Groups = ") : NULL;
    const CONF_VALUE *const entry = groups_entry(job->earlier);
    const CONF_VALUE *const without = groups_entry(job->config);
    int end = 0;

    if (line != NULL) {
        const char *const value = format("%.*s", (int)strcspn(line, "\r"), line);

        (void)sscanf(value + (*value == '*'), HYBRID "%*1[:/]${%*[^}]}%n", &end);
        return end != 0 && value[(*value == '*') + end] == '\0' ? NULL : value;
    }
    return job->earlier_block == NULL && entry != NULL && strcmp(entry->value, OLD_GROUPS) != 0 &&
                   (without == NULL || strcmp(entry->value, without->value) != 0)
               ? escaped(entry->value)
               : NULL;
}

/* Before 3.5, a name that is listed twice voids the whole line. */
static const char *without_hybrid(const char *groups)
{
    const char *result = "";
    char *rest = format("%s", groups);

    for (const char *name; (name = strsep(&rest, ":")) != NULL;) {
        if (strcmp(name, HYBRID) != 0) {
            result = format("%s%s%s", result, *result != '\0' ? ":" : "", name);
        }
    }
    return result;
}

static void add_groups(writer *self, const char *init, const char *name)
{
    const setting_up *const job = self->job;
    const char *const ssl =
        section_named_by(self, section_for(job->config, "ssl_conf"), init, "ssl_conf", "ssl_sect");
    const char *const tls = section_named_by(self, tls_section(job->config), ssl, "system_default",
                                             "system_default_sect");
    const char *const value = value_of(job->config, tls, name);
    const char *const own = own_groups(job), *earlier;

    if (value != NULL &&
        (!is_word(tls) || !is_word(name) || (!has_tuples() && strstr(value, HYBRID) != NULL))) {
        earlier = escaped(has_tuples() ? value : without_hybrid(value));
    } else {
        const char *const plain = policy_of("");
        const char *const usual = plain != NULL ? policy_value(plain, GROUPS_OFFERED) : NULL;

        earlier = earlier_or(self, tls, name, has_tuples() || usual == NULL ? "DEFAULT" : usual);
    }
    enter(self, tls);
    add_line(self, "# This applies if the module cannot load, since OpenSSL then drops the next.");
    add(self, tls, FALLBACK, earlier);
    add(self, tls, "Groups", own != NULL ? own : format("%s%s", hybrid_first(), earlier));
}

/* The section that a line at the end of the text would belong to. */
static const char *last_section(const char *text)
{
    CONF *const config = parse_config(format("%s\n\ngezi_last_line = 1\n", text), "the file");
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

char *with_block(const setting_up *job, const char *groups)
{
    const char *const last = last_section(job->text);
    writer block = {job, strstr(job->text, "\r\n") != NULL ? "\r\n" : "\n", "", NULL};

    if (last == NULL) {
        return NULL;
    }
    add_line(&block, "");
    add_line(&block, BLOCK_BEGINS);
    const char *const init = section_named_by(&block, init_section(job->config), "default",
                                              "openssl_conf", "openssl_init");

    add_providers(&block, init);
    add_module(&block);
    if (groups != NULL) {
        add_groups(&block, init, groups);
    }
    add_line(&block, "# Lines after this block belong where they would without it.");
    add_line(&block, format("[%s]", last));
    add_line(&block, BLOCK_ENDS);
    return format("%s%s", job->text, block.lines);
}
