/* The compression function of SHA-256 in portable C. */
#include "base/bytes.h"
#include "generated/common/sha2_tables.h"
#include "kernels/sha2.h"

typedef uint32_t word;
static const unsigned sums[2][3] = {{2, 13, 22}, {6, 11, 25}};
static const unsigned sigmas[2][3] = {{7, 18, 3}, {17, 19, 10}};

#define COMPRESS gezi_sha256_portable_compress
#define CONSTANTS sha256_constants
#define load_word(bytes) __builtin_bswap32(gezi_load32(bytes))
#include "arch/portable/sha2_rounds.tmpl.h"
