/*
 * In openssl.cnf a later value replaces an earlier one, and OpenSSL reads only the sections that it
 * reaches from the init section. So the block adds entries to those very sections. Where it must
 * set an entry again, it refers to the earlier value and never copies it, so that a later change to
 * the administrator's line still applies.
 *
 * It leaves default_properties alone, where FIPS mode lives: being listed first is enough.
 */
#include "block.h"

#include "../check/config.h"
#include "../check/handshake.h"
#include "../check/policy.h"
#include "../check/text.h"

#include <string.h>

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

/* Puts a backslash before each character that is not in `plain`, and spells line ends with one. */
static const char *with_backslashes(const char *text, size_t len, const char *plain)
{
    const char *result = "";

    for (const char *c = text; c < text + len; c++) {
        result = format("%s%s%c", result, strchr(plain, *c) != NULL ? "" : "\\",
                        *c == '\n'   ? 'n'
                        : *c == '\r' ? 'r'
                                     : *c);
    }
    return result;
}

/* Text as a value. A space at its end needs quotes, as OpenSSL trims even an escaped one. */
static const char *escaped(const char *text)
{
    const size_t len = strlen(text);
    const bool ends_in_space = len > 0 && strchr(" \t", text[len - 1]) != NULL;
    const char *const body =
        with_backslashes(text, len - ends_in_space, WORD_CHARACTERS "/.:-+?*@=,");

    return ends_in_space ? format("%s\"%c\"", body, text[len - 1]) : body;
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

/* Carries over the providers that the user listed in the earlier block or old included file. */
static void keep_other_providers(writer *self, const char *providers)
{
    const setting_up *const job = self->job;
    const char *const earlier = section_for(job->earlier, "providers");
    const CONF_VALUE *entry, *setting;

    EACH_ENTRY (entry, job->earlier, earlier) {
        if (strcmp(entry->name, "default") == 0 || strcasestr(entry->name, "gezi") != NULL ||
            strcmp(entry->name, OLD_OPENSSL_ENTRY) == 0 ||
            strcmp(entry->value, IDLE_SECTION) == 0 ||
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

bool can_refer_to(const char *name)
{
    return name[strspn(name, WORD_CHARACTERS)] == '\0';
}

/*
 * A reference to an earlier value, for use in that value's own section. If the administrator
 * removes that line, OpenSSL looks the name up in [default], and finds `otherwise`.
 */
static const char *earlier_or(writer *self, const char *section, const char *name,
                              const char *otherwise)
{
    const char *const reference =
        can_refer_to(section) ? format("${%s::%s}", section, name) : format("${%s}", name);

    enter(self, "default");
    add_line(self, format("# What %s gives where [%s] has no such line.", reference, section));
    add(self, "default", name, otherwise);
    return reference;
}

/*
 * Setting an entry again moves it to the end. Doing so for the default provider and those after it
 * puts Gezi before them, in their old order. One that cannot be referred to stays where it is, and
 * the comparison of the policies shows whether that matters.
 */
static void move_behind_gezi(writer *self, const char *providers)
{
    const CONF_VALUE *entry;
    bool follows_default = false;

    EACH_ENTRY (entry, self->job->config, providers) {
        if (strcmp(entry->name, "default") == 0) {
            add(self, providers, "default",
                earlier_or(self, providers, "default", escaped(entry->value)));
            follows_default = true;
        } else if (follows_default && can_refer_to(entry->name)) {
            enter(self, IDLE_SECTION);
            add(self, providers, entry->name,
                earlier_or(self, providers, entry->name, IDLE_SECTION));
        }
    }
}

/* See old_openssl.c. To OpenSSL 3.0 and later, this is a provider that is never activated. */
static void add_path_for_old_openssl(writer *self, const char *providers)
{
    const char *const module = self->job->module;

    enter(self, providers);
    add_line(self, "# OpenSSL 1.1.1 fails without this line, and later ones without its section.");
    add(self, providers, OLD_OPENSSL_ENTRY, escaped(module));
    enter(self, with_backslashes(module, strlen(module), WORD_CHARACTERS "/.-"));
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
    if (policy_value(job->policy, DEFAULT_IS_LOADED) != NULL) {
        const char *const stock = section_named_by(self, value_of(job->config, existing, "default"),
                                                   providers, "default", "default_sect");

        if (value_of(job->config, stock, "activate") == NULL) {
            add(self, stock, "activate", "1");
        }
    }
    keep_other_providers(self, providers);
    if (existing == NULL) {
        add_path_for_old_openssl(self, providers);
    }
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

/*
 * From 3.3 on, a question mark makes OpenSSL skip the hybrid without an error where it is unknown.
 * From 3.5 on, a slash makes a server ask for the hybrid, and a star makes a client send its share.
 */
static const char *hybrid_first(void)
{
    return has_group_tuples()      ? "?*" HYBRID "/"
           : has_optional_groups() ? "?" HYBRID ":"
                                   : HYBRID ":";
}

const char *own_groups(const setting_up *job)
{
    const CONF_VALUE *const entry = groups_entry(job->earlier);
    const CONF_VALUE *const without = groups_entry(job->config);

    if (job->has_block) {
        return job->base->own_groups != NULL ? job->base->own_groups->value : NULL;
    }
    return entry != NULL && strcmp(entry->value, OLD_GROUPS) != 0 &&
                   (without == NULL || strcmp(entry->value, without->value) != 0)
               ? escaped(entry->value)
               : NULL;
}

/* OpenSSL's own list. It has a name only from 3.5 on, and is looked up in a hello before that. */
static const char *default_groups(void)
{
    if (has_group_tuples()) {
        return "DEFAULT";
    }
    const char *const plain = policy_of("");
    const char *const offered = plain != NULL ? policy_value(plain, GROUPS_OFFERED) : NULL;

    return offered != NULL ? offered : "DEFAULT";
}

static void add_groups(writer *self, const char *init, const groups_line *line)
{
    const setting_up *const job = self->job;
    const char *const ssl =
        section_named_by(self, section_for(job->config, "ssl_conf"), init, "ssl_conf", "ssl_sect");
    const char *const tls = section_named_by(self, tls_section(job->config), ssl, "system_default",
                                             "system_default_sect");
    const char *const earlier = earlier_or(self, tls, line->extended, default_groups());
    const char *const own = own_groups(job);

    enter(self, tls);
    add_line(self, "# This applies if the module cannot load, since OpenSSL then drops the next.");
    add(self, tls, FALLBACK_ENTRY, earlier);
    add(self, tls, "Groups",
        own != NULL ? own : format("%s%s%s", hybrid_first(), line->share, earlier));
}

char *with_block(const setting_up *job, const groups_line *groups)
{
    const char *const last = last_section(job->text, "the file");
    writer block = {job, strstr(job->text, "\r\n") != NULL ? "\r\n" : "\n", "", NULL};

    if (last == NULL) {
        return NULL;
    }
    add_line(&block, "");
    add_line(&block, BLOCK_BEGINS);
    const char *const init = section_named_by(&block, init_section(job->config), "default",
                                              "openssl_conf", "openssl_init");

    /* TLS comes first, since OpenSSL 1.1.1 stops at `providers` if it cannot load the module. */
    if (groups != NULL) {
        add_groups(&block, init, groups);
    }
    add_providers(&block, init);
    add_module(&block);
    add_line(&block, "# Lines after this block belong where they would without it.");
    add_line(&block, format("[%s]", last));
    add_line(&block, BLOCK_ENDS);
    return format("%s%s", job->text, block.lines);
}
