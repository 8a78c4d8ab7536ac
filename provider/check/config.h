/* OpenSSL's configuration, as its own parser reads it. A NULL section is an empty one. */
#pragma once

#include <openssl/conf.h>

#include <stdbool.h>

/* NULL, after a report that names the file at `path`, if the text is wrong. */
CONF *parse_config(const char *text, const char *path);

/* The section that a line at the end of the text would belong to. NULL as for parse_config. */
const char *last_section(const char *text, const char *path);

/* Runs the next statement with each entry of a section. */
#define EACH_ENTRY(entry, config, section)                                                         \
    for (int entry##_index = 0; ((entry) = entry_at(config, section, entry##_index)) != NULL;      \
         entry##_index++)

const CONF_VALUE *entry_at(const CONF *config, const char *section, int index);
const char *value_of(const CONF *config, const char *section, const char *name);

/* Whether an entry, `depth` links from the init section, names a further section. */
bool leads_to_section(const CONF *config, const CONF_VALUE *entry, int depth);

/* The names of the sections that are in force, or NULL. */
const char *init_section(const CONF *config);
const char *section_for(const CONF *config, const char *module); /* such as "providers" */
const char *tls_section(const CONF *config);
const char *gezi_section(const CONF *config);

/* The entry that sets the groups, or NULL. */
const CONF_VALUE *groups_entry(const CONF *config);

/* Whether the entry is a Groups line, under any of its spellings. */
bool sets_groups(const CONF_VALUE *entry);
