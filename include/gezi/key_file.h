/* Key files: PKCS#8 for private keys and SubjectPublicKeyInfo for public ones, as PEM or DER. */
#ifndef GEZI_KEY_FILE_H
#define GEZI_KEY_FILE_H

#include <gezi/common.h>

/* The largest file that is read. */
#define GEZI_KEY_FILE_LIMIT 1048576

/* Enough room for the file of a raw key of that length, in either format. */
#define GEZI_KEY_FILE_SIZE(raw_len) (2 * (raw_len) + 256)

typedef enum { GEZI_KEY_ANY = 0, GEZI_KEY_PRIVATE = 1, GEZI_KEY_PUBLIC = 2 } gezi_key_kind;

typedef enum { GEZI_FORMAT_PEM = 1, GEZI_FORMAT_DER = 2 } gezi_key_format;

/* A view of a raw key, which owns nothing. */
typedef struct {
    const char *algorithm; /* a name for gezi_kem_find or gezi_sig_find, or "X25519" */
    gezi_key_kind kind;
    const uint8_t *raw; /* pk; or sk, as its seed where that is known */
    size_t raw_len;
} gezi_key;

/*
 * Reads the key of the wanted kind from a file's contents, and checks it. The key is stored in
 * buffer, which must be at least as long as the file and 65 bytes; wipe it after use.
 *
 * Text and other PEM blocks around the key are skipped. A certificate serves as a public key, the
 * first if there are several; nothing about it is validated. GEZI_KEY_ANY prefers a private key.
 * All blocks of the kind that is read must hold the same key, or it is GEZI_ERR_FILE_MANY_KEYS.
 * So it is if a public key is wanted, and lies beside another pair's private key.
 */
GEZI_CHECKED gezi_status gezi_key_decode(gezi_key *key, uint8_t *buffer, size_t buffer_len,
                                         const uint8_t *file, size_t file_len,
                                         gezi_key_kind wanted);

/* 1 if the file is or holds a certificate, which a user may wrongly take to have been validated. */
GEZI_API int gezi_key_file_has_certificate(const uint8_t *file, size_t file_len);

/*
 * Checks a key more thoroughly than its use does: the parts of a private key must all agree, and a
 * KEM's must open a ciphertext made for its public half. Decoding and encoding both do this.
 */
GEZI_CHECKED gezi_status gezi_key_check(const gezi_key *key);

/* Writes a key's file, which takes *file_len of the capacity bytes. PEM is not NUL-terminated. */
GEZI_CHECKED gezi_status gezi_key_encode(uint8_t *file, size_t capacity, size_t *file_len,
                                         const gezi_key *key, gezi_key_format format);

#endif
