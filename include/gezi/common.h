/* Results, the back end, entropy and wiping. */
#ifndef GEZI_COMMON_H
#define GEZI_COMMON_H

#include <stddef.h>
#include <stdint.h>

#define GEZI_VERSION "0.1.0"

#ifdef __cplusplus
#define GEZI_LINKAGE extern "C"
#else
#define GEZI_LINKAGE extern
#endif

#if defined(__GNUC__) && !defined(_WIN32) && !defined(__CYGWIN__)
#define GEZI_API GEZI_LINKAGE __attribute__((visibility("default")))
#else
#define GEZI_API GEZI_LINKAGE
#endif

#ifdef __GNUC__
#define GEZI_CHECKED GEZI_API __attribute__((warn_unused_result))
#else
#define GEZI_CHECKED GEZI_API
#endif

/* Later versions may add results, so treat every one but GEZI_OK as a failure. */
typedef enum {
    GEZI_OK = 0,
    GEZI_ERR_ARGUMENT = 1,    /* a needed pointer is NULL, or a choice is out of range */
    GEZI_ERR_LENGTH = 2,      /* a buffer's length is wrong for the algorithm */
    GEZI_ERR_STATE = 3,       /* a prepared key or a stream is not ready for this call */
    GEZI_ERR_ENTROPY = 4,     /* the system gave no random bytes */
    GEZI_ERR_PUBLIC_KEY = 5,  /* the public key fails its standard's check */
    GEZI_ERR_PRIVATE_KEY = 6, /* the parts of the private key disagree */
    GEZI_ERR_SIGNATURE = 7,   /* the signature does not verify */
    GEZI_ERR_CIPHERTEXT = 8,  /* the ciphertext does not decrypt */
    GEZI_ERR_MEMORY = 9,      /* an allocation failed */

    GEZI_ERR_FILE_TOO_LARGE = 32, /* over GEZI_KEY_FILE_LIMIT */
    GEZI_ERR_FILE_NO_KEY = 33,
    GEZI_ERR_FILE_MANY_KEYS = 34,
    GEZI_ERR_FILE_TRUNCATED = 35,
    GEZI_ERR_FILE_BASE64 = 36,
    GEZI_ERR_FILE_MALFORMED = 37,
    GEZI_ERR_FILE_MISLABELLED = 38,
    GEZI_ERR_FILE_ENCRYPTED = 39,
    GEZI_ERR_FILE_ALGORITHM = 40, /* a key for an algorithm that Gezi lacks */
    GEZI_ERR_FILE_KEY_LENGTH = 41,
    GEZI_ERR_FILE_IS_PUBLIC = 42,
    GEZI_ERR_FILE_IS_PRIVATE = 43,
    GEZI_ERR_FILE_TLS_ONLY = 44, /* the algorithm has no key files */

    GEZI_ERR_DEGREE = 64,
    GEZI_ERR_MODULUS = 65,
    GEZI_ERR_NOT_PRIME = 66,
    GEZI_ERR_NO_TRANSFORM = 67,
    GEZI_ERR_NO_ROOT = 68,
    GEZI_ERR_FEW_PRIMES = 69,
    GEZI_ERR_BITS = 70,
    GEZI_ERR_COLUMNS = 71,
    GEZI_ERR_UNREDUCED = 72,
    GEZI_ERR_NOT_INVERTIBLE = 73,
    GEZI_ERR_NOISE = 74,
    GEZI_ERR_FAILURE_RATE = 75
} gezi_status;

/* One line that names the cause and, where there is one, the remedy. Never NULL. */
GEZI_API const char *gezi_status_message(gezi_status status);

/* The GEZI_VERSION of the library that is running. */
GEZI_API const char *gezi_version(void);

/*
 * The back end in use: "portable"; "avx2" or "avx512"; "aarch64"; "riscv" or "rvv"; or "cortex_m4".
 * It is the best that the processor runs, chosen once in a process. On Linux the environment
 * variable GEZI_BACKEND caps it at one of this processor's names; any other name caps it at
 * "portable".
 */
GEZI_API const char *gezi_backend(void);

/* Fills out from the system's random generator. */
GEZI_CHECKED gezi_status gezi_random(uint8_t *out, size_t out_len);

/* Zeroes memory in a way that the compiler cannot drop. For keys, prepared keys and streams. */
GEZI_API void gezi_wipe(void *memory, size_t len);

/*
 * The entropy source: fills out and returns 0, or returns another value. Under an operating system
 * the library has its own. Firmware defines it, and so may a program that links the static library.
 */
GEZI_LINKAGE int gezi_platform_entropy(uint8_t *out, size_t len);

#endif
