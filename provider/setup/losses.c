#include "losses.h"

#include "../check/config.h"
#include "../check/report.h"
#include "../check/text.h"

#include <string.h>

bool would_lose(const char *line, const char *section)
{
    return bad("config", "%s would be lost; move it out of Gezi's lines, to [%s]", line, section);
}

bool check_no_foreign_line(const baseline *base)
{
    return base->foreign == NULL || would_lose(base->foreign->text, base->foreign_belongs_in);
}

typedef struct {
    const CONF *old, *new;
} comparison;

static bool is_gezis(const CONF *old, const CONF_VALUE *entry)
{
    const char *const stock = value_of(old, section_for(old, "providers"), "default");
    const char *const gezi = gezi_section(old);

    return (gezi != NULL && strcmp(entry->section, gezi) == 0) ||
           (stock != NULL && strcmp(entry->section, stock) == 0 &&
            strcmp(entry->name, "activate") == 0) ||
           strcmp(entry->value, "?provider=gezi") == 0; /* from the old included file */
}

/* `counterpart` is the section that the same chain of links leads to in the new text, or NULL. */
static bool check_entry(const comparison *files, const CONF_VALUE *entry, const char *counterpart)
{
    const char *const in_force = value_of(files->new, counterpart, entry->name);
    const char *const written = value_of(files->new, entry->section, entry->name);
    const bool is_reachable = counterpart != NULL && strcmp(counterpart, entry->section) == 0;

    /* Gezi changes the value of a Groups line, so only its reachability is compared here. */
    if (sets_groups(entry) ? written == NULL || is_reachable
                           : in_force != NULL && strcmp(in_force, entry->value) == 0) {
        return true;
    }
    if (written != NULL && !is_reachable) {
        return bad("config",
                   "%s = %s would be lost, as nothing would link to [%s]; move it to a section "
                   "that your own lines link to",
                   entry->name, written, entry->section);
    }
    return would_lose(format("%s = %s", entry->name, entry->value), entry->section);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool check_section(const comparison *files, const char *section, const char *counterpart,
                          int depth)
{
    const CONF_VALUE *entry;
    bool is_kept = true;

    EACH_ENTRY (entry, files->old, section) {
        if (!leads_to_section(files->old, entry, depth)) {
            is_kept &= is_gezis(files->old, entry) || check_entry(files, entry, counterpart);
            continue;
        }
        const char *const next = value_of(files->new, counterpart, entry->name);

        if (!check_section(files, entry->value, next, depth + 1)) {
            note("config", "[%s] is in force through %s = %s in [%s]", entry->value, entry->name,
                 entry->value, section);
            is_kept = false;
        }
    }
    return is_kept;
}

bool check_settings_kept(const CONF *old, const char *text)
{
    CONF *const new = parse_config(text, "the new text");
    const bool is_kept = new != NULL &&check_section(&(comparison){old, new}, init_section(old),
                                                     init_section(new), 0);

    NCONF_free(new);
    return is_kept;
}
