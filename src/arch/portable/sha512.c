/* The compression function of SHA-512 in portable C. */
#include "base/bytes.h"
#include "generated/common/sha2_tables.h"
#include "kernels/sha2.h"

typedef uint64_t word;
static const unsigned sums[2][3] = {{28, 34, 39}, {14, 18, 41}};
static const unsigned sigmas[2][3] = {{1, 8, 7}, {19, 61, 6}};

#define COMPRESS gezi_sha512_portable_compress
#define CONSTANTS sha512_constants
#define load_word(bytes) __builtin_bswap64(gezi_load64(bytes))
#include "arch/portable/sha2_rounds.tmpl.h"
