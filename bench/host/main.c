/* Runs one group of races. bench/run.py builds it and collects the rows. */
#include "compare.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    void (*run)(void);
} groups[] = {{"ml-kem", race_ml_kem}, {"ml-dsa", race_ml_dsa}, {"curve25519", race_curve25519},
              {"sm2", race_sm2},       {"ring", race_rings},    {"research", race_research_kems},
              {"hash", race_hashes}};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 2 && i < sizeof groups / sizeof groups[0]; i++) {
        if (strcmp(argv[1], groups[i].name) == 0) {
            groups[i].run();
            return 0;
        }
    }
    (void)fputs("usage: race GROUP\n", stderr);
    return 2;
}
