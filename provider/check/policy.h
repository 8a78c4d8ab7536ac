/*
 * The policy that a configuration really gives. OpenSSL loads one configuration in a process, so a
 * fresh process loads each, and prints a line for every fact that it finds. Nothing has been lost
 * if all the lines from before are still there.
 */
#pragma once

#include <stdbool.h>

/* The argument with which a program runs itself. Its main function then calls print_policy. */
#define PRINT_POLICY "--print-policy"

/* Prints the facts of the configuration on standard input. Returns the exit status. */
int print_policy(void);

/* The lines for a configuration's text. NULL, after a report, if the process fails. */
char *policy_of(const char *text);

/* Lines that describe the outcome, and that are not compared. */
#define FAULT "# fault: "            /* why OpenSSL stopped loading the configuration */
#define IS_FIPS "# FIPS: "           /* the evidence that FIPS mode is on */
#define HAS_GEZI "# Gezi: "          /* whether it is "preferred" or "passed over" */
#define GROUPS_DROPPED "# dropped: " /* the last Groups line, if libssl refuses it */
#define GROUPS_ENTRY "# in force: "  /* the name of the last Groups line that it accepts */
#define GROUPS_OFFERED "# groups: "  /* in a client's hello */
#define POST_QUANTUM "# handshake: " /* the negotiated group, if that is post-quantum */

/* A fact that is looked up as well as compared. */
#define DEFAULT_IS_LOADED "the provider default is loaded"

/* The rest of the first line with that beginning, or NULL. */
char *policy_value(const char *policy, const char *beginning);

/* Whether every fact of `before` is in `after`. The second also reports those that are not. */
bool is_nothing_lost(const char *before, const char *after);
bool check_nothing_lost(const char *before, const char *after);
