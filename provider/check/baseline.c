#include "baseline.h"

#include "config.h"
#include "policy.h"
#include "text.h"

#include <string.h>

/* The default groups of OpenSSL 3.0 to 3.4, as set-up spells them out. */
#define DEFAULT_BEFORE_3_5                                                                         \
    "x25519:secp256r1:x448:secp521r1:secp384r1:ffdhe2048:ffdhe3072:ffdhe4096:ffdhe6144:ffdhe8192"

typedef enum {
    GEZIS,      /* written by set-up, or a setting of the module */
    LINK,       /* names a section, and so puts it in force */
    ACTIVATION, /* activates the default provider */
    CARRIED,    /* the user's own Groups line or further provider, which set-up writes again */
    FOREIGN,
} line_kind;

typedef struct {
    block_line line;
    line_kind kind;
    bool is_kept;
} judged_line;

typedef struct {
    judged_line *lines;
    size_t count;
    const char *final_section; /* the one that is open at the block's end */
    const char *line_end;
} block;

#define EACH_LINE(each, self)                                                                      \
    for (judged_line * (each) = (self)->lines; (each) < (self)->lines + (self)->count; (each)++)

static bool same(const char *a, const char *b)
{
    return a != NULL && b != NULL && strcmp(a, b) == 0;
}

static char *trimmed(const char *text, size_t len)
{
    for (; len > 0 && strchr(" \t\r", text[0]) != NULL; len--) {
        text++;
    }
    while (len > 0 && strchr(" \t\r", text[len - 1]) != NULL) {
        len--;
    }
    return format("%.*s", (int)len, text);
}

/* Directives, such as .include, and assignments to another section get no value. */
static block_line split_line(const char *section, const char *text)
{
    const size_t name_len = strcspn(text, "=#");
    block_line line = {section, trimmed(text, name_len), NULL, text};

    if (text[name_len] == '=' && text[0] != '.' && strstr(line.name, "::") == NULL) {
        line.value = trimmed(text + name_len + 1, strcspn(text + name_len + 1, "#"));
    }
    return line;
}

/* OpenSSL's parser cannot say which line set a value, so the block is also read line by line. */
static block read_block(char *text, const char *first_section)
{
    block self = {allocate((strlen(text) / 2 + 1) * sizeof *self.lines), 0, first_section,
                  strstr(text, "\r\n") != NULL ? "\r\n" : "\n"};

    for (const char *raw; (raw = strsep(&text, "\n")) != NULL;) {
        const char *const line = trimmed(raw, strlen(raw));

        if (line[0] == '[') {
            self.final_section = trimmed(line + 1, strcspn(line + 1, "]"));
        } else if (line[0] != '\0' && line[0] != '#') {
            self.lines[self.count++].line = split_line(self.final_section, line);
        }
    }
    return self;
}

/* The block's last assignment to that name, in that section or, for NULL, in any. */
static const block_line *find_line(const block *self, const char *section, const char *name)
{
    const block_line *found = NULL;

    EACH_LINE (each, self) {
        if (each->line.value != NULL && same(each->line.name, name) &&
            (section == NULL || same(each->line.section, section))) {
            found = &each->line;
        }
    }
    return found;
}

static bool is_reference(const char *value)
{
    return strncmp(value, "${", 2) == 0 && same(strchr(value, '}'), "}");
}

/* What a Groups value has before the reference that ends it. NULL if it does not end in one. */
static char *before_reference(const char *value)
{
    const char *const reference = strstr(value, "${");

    return reference != NULL && is_reference(reference)
               ? trimmed(value, (size_t)(reference - value))
               : NULL;
}

static bool is_as_set_up_writes(const char *groups)
{
    const char *const added = before_reference(groups);
    const char *const hybrid = added != NULL ? added + strspn(added, "?*") : NULL;

    return same(hybrid, HYBRID ":") || same(hybrid, HYBRID "/") ||
           same(hybrid, HYBRID "/" SHARE_BY_UNKNOWN_GROUP);
}

bool only_adds_gezis_groups(const char *value)
{
    char *rest = before_reference(value);
    bool is_gezis = rest != NULL;

    for (const char *name; is_gezis && (name = strsep(&rest, ":/")) != NULL;) {
        name += strspn(name, "?*");
        is_gezis = same(name, "") || same(name, "next") || same(name, "curveSM2") ||
                   strstr(name, "MLKEM") != NULL;
    }
    return is_gezis;
}

/* An OpenSSL that was built without some groups has a shorter list. */
static bool is_this_builds_default(const char *groups)
{
    const char *const policy = policy_of("");

    return policy != NULL && same(groups, policy_value(policy, GROUPS_OFFERED));
}

/* A value in [default], which a reference gives once the administrator's own line is removed. */
static bool is_fallback_value(const block_line *line)
{
    return same(line->name, "default") || same(line->value, IDLE_SECTION) ||
           same(line->value, "DEFAULT") || same(line->value, DEFAULT_BEFORE_3_5) ||
           is_this_builds_default(line->value);
}

static line_kind kind_among_providers(const block_line *line)
{
    if (same(line->name, "Gezi") || same(line->name, OLD_OPENSSL_ENTRY) ||
        is_reference(line->value)) {
        return GEZIS;
    }
    return same(line->name, "default") ? LINK : CARRIED;
}

/* The last Groups line overrides the others, so it is the only one that set-up can carry over. */
static line_kind kind_of_groups(const block *self, const block_line *line)
{
    const block_line *const fallback = find_line(self, NULL, FALLBACK_ENTRY);
    const bool is_beside_fallback = fallback == NULL || same(line->section, fallback->section);
    const bool is_written = is_as_set_up_writes(line->value);
    const bool is_in_force = is_beside_fallback && line == find_line(self, NULL, "Groups");

    return is_written ? GEZIS : is_in_force ? CARRIED : FOREIGN;
}

static bool configures_a_carried_provider(const block *self, const block_line *line,
                                          const char *providers)
{
    EACH_LINE (each, self) {
        if (same(each->line.section, providers) && same(each->line.value, line->section) &&
            kind_among_providers(&each->line) == CARRIED) {
            return true;
        }
    }
    return false;
}

/* `config` is the whole file. */
static line_kind kind_of(const block *self, const block_line *line, const CONF *config)
{
    const block_line *const gezi = find_line(self, NULL, "Gezi");
    const char *const providers = gezi != NULL ? gezi->section : NULL;

    if (line->value == NULL) {
        return FOREIGN;
    }
    if (same(line->section, MODULE_SECTION)) {
        return GEZIS;
    }
    if (same(line->section, "default")) {
        return same(line->name, "openssl_conf") ? LINK : is_fallback_value(line) ? GEZIS : FOREIGN;
    }
    if (same(line->section, providers)) {
        return kind_among_providers(line);
    }
    if (same(line->name, "providers") || same(line->name, "ssl_conf") ||
        same(line->name, "system_default")) {
        return LINK;
    }
    if (same(line->name, FALLBACK_ENTRY)) {
        return is_reference(line->value) ? GEZIS : FOREIGN;
    }
    if (same(line->name, "Groups") && same(line->section, tls_section(config))) {
        return kind_of_groups(self, line);
    }
    if (same(line->name, "Groups") && is_as_set_up_writes(line->value)) {
        return GEZIS;
    }
    if (same(line->name, "activate") && same(line->value, "1") &&
        same(line->section, value_of(config, providers, "default"))) {
        return ACTIVATION;
    }
    return configures_a_carried_provider(self, line, providers) ? CARRIED : FOREIGN;
}

/* Whether a setting follows the block before the next section begins. */
static bool section_continues(const char *text)
{
    const char *rest = strstr(text, BLOCK_ENDS);

    while (*rest == '#') {
        rest += strcspn(rest, "\n");
        rest += strspn(rest, " \t\r\n");
    }
    return *rest != '\0' && *rest != '[';
}

/* The text with the kept lines in place of the block. `section` is open where the block begins. */
static const char *with_kept_lines(const block *self, const char *text, const char *section)
{
    const char *const end = self->line_end, *lines = "";

    EACH_LINE (each, self) {
        if (each->is_kept) {
            if (!same(section, each->line.section)) {
                section = each->line.section;
                lines = format("%s[%s]%s", lines, section, end);
            }
            lines = format("%s%s%s", lines, each->line.text, end);
        }
    }
    if (!same(section, self->final_section) && (*lines != '\0' || section_continues(text))) {
        lines = format("%s[%s]%s", lines, self->final_section, end);
    }
    return *lines == '\0'
               ? without_block(text)
               : with_block_replaced(text, format("# Kept by gezi-tls-setup, because other lines "
                                                  "in this file depend on them.%s%s",
                                                  end, lines));
}

/* OpenSSL loads its default provider unasked only while no other provider is activated. */
static bool needs_activation(const char *text, const CONF *config)
{
    const CONF_VALUE *entry;

    EACH_ENTRY (entry, config, section_for(config, "providers")) {
        if (!same(entry->name, "default")) {
            const char *const policy = policy_of(text);

            return policy == NULL || policy_value(policy, DEFAULT_IS_LOADED) == NULL;
        }
    }
    return false;
}

/*
 * Keeps one more line that the text needs, if there is one. A link is needed if its section has
 * entries, unless the administrator has a link of their own in its place.
 */
static bool keep_next_needed(block *self, const char *text, const CONF *config)
{
    EACH_LINE (each, self) {
        const block_line *const line = &each->line;

        if (!each->is_kept && value_of(config, line->section, line->name) == NULL &&
            (each->kind == LINK ? entry_at(config, line->value, 0) != NULL
                                : each->kind == ACTIVATION && needs_activation(text, config))) {
            each->is_kept = true;
            return true;
        }
    }
    return false;
}

static bool judge_lines(block *self, baseline *result, const char *text, const char *path)
{
    CONF *const config = parse_config(text, path);

    if (config == NULL) {
        return false;
    }
    EACH_LINE (each, self) {
        each->kind = kind_of(self, &each->line, config);
        each->is_kept = each->kind == FOREIGN;
        if (each->kind == FOREIGN && result->foreign == NULL) {
            const bool is_fallback = same(each->line.section, "default") &&
                                     same(each->line.name, "Groups") && tls_section(config) != NULL;

            result->foreign = &each->line;
            result->foreign_belongs_in =
                is_fallback ? format("%s", tls_section(config)) : each->line.section;
        }
        if (each->kind == CARRIED && same(each->line.name, "Groups")) {
            result->own_groups = &each->line;
        }
    }
    NCONF_free(config);
    return true;
}

/* The old included file has links too. In a block, they are kept by the same rule. */
static const char *with_old_links_in_a_block(const char *text)
{
    return format("%s\n" BLOCK_BEGINS "\n[default]\nopenssl_conf = openssl_init\n"
                  "[openssl_init]\nssl_conf = ssl_sect\n"
                  "[ssl_sect]\nsystem_default = system_default_sect\n" BLOCK_ENDS "\n",
                  text);
}

bool find_baseline(baseline *result, const char *text, const char *path)
{
    *result = (baseline){.text = text};
    if (block_of(text) == NULL) {
        if (same(text, without_old_include(text))) {
            return true;
        }
        text = with_old_links_in_a_block(text);
    }
    const char *const before = format("%.*s", (int)(strstr(text, BLOCK_BEGINS) - text), text);
    const char *const section = last_section(without_old_include(before), path);
    block self = read_block(block_of(text), section);

    if (section == NULL || !judge_lines(&self, result, text, path)) {
        return false;
    }
    /* Keeping a link gives its own section an entry, so the link to that one is needed next. */
    for (bool has_grown = true; has_grown;) {
        result->text = with_kept_lines(&self, text, section);
        CONF *const config = parse_config(without_old_include(result->text),
                                          format("%s without Gezi's lines", path));

        if (config == NULL) {
            return false;
        }
        has_grown = keep_next_needed(&self, result->text, config);
        NCONF_free(config);
    }
    return true;
}
