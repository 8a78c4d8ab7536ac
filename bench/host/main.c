/* Runs one group of comparisons. bench/run.py builds this program and collects its rows. */
#include "compare.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    void (*run)(void);
} groups[] = {
    {"ml-kem", compare_ml_kem}, {"ml-dsa", compare_ml_dsa}, {"curve25519", compare_curve25519},
    {"sm2", compare_sm2},       {"ring", compare_rings},    {"research", compare_research_kems},
    {"hash", compare_hashes}};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 2 && i < sizeof groups / sizeof groups[0]; i++) {
        if (strcmp(argv[1], groups[i].name) == 0) {
            groups[i].run();
            return 0;
        }
    }
    (void)fputs("usage: compare GROUP\n", stderr);
    return 2;
}
