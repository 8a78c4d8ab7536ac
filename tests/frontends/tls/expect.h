#pragma once

#include <openssl/err.h>

#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition)                                                                          \
    ((condition) ? (void)0                                                                         \
                 : ((void)fprintf(stderr, "FAILED at line %d: %s\n", __LINE__, #condition),        \
                    ERR_print_errors_fp(stderr), abort()))
