/* What the commands share. A function here that cannot do its job prints why, and exits. */
#pragma once

#include <gezi/gezi.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { EXIT_CHECK_FAILED = 1, EXIT_BAD_INPUT = 2 };

/* ---- The command line ---- */

typedef enum {
    OUTPUT,
    FORCE,
    JSON,
    TO,
    ALG,
    KIND,
    EXPANDED,
    LENGTH,
    CONTEXT,
    PREHASH,
    DETERMINISTIC,
    ORDER,
    TO_ORDER,
    OPTIONS
} option_id;

typedef struct {
    char **operands;
    size_t count;
    const char *option[OPTIONS]; /* NULL if not given */
} arguments;

/* Returns the exit status. */
typedef int command(const arguments *args);

command run_keygen, run_pubkey, run_convert, run_inspect, run_encaps, run_decaps, run_derive,
    run_encrypt, run_decrypt, run_sign, run_verify, run_hash, run_list, run_speed, run_selftest;

/* ---- Errors: one line each ---- */

__attribute__((format(printf, 1, 2))) void report(const char *format, ...);
#define FAIL(...) (report(__VA_ARGS__), exit(EXIT_BAD_INPUT))

/* Fails unless status is GEZI_OK. */
void require(gezi_status status, const char *subject);

double now_ns(void);

/* ---- Memory, which is wiped and freed at exit ---- */

typedef struct {
    uint8_t *data;
    size_t len;
} bytes;

bytes allocate(size_t len);

/* ---- Files, where "-" is standard input or output ---- */

const char *input_name(const char *path);

/* NULL, after a report, if the file cannot be read. */
FILE *open_input(const char *path);

/* Closes the file. False, after a report, if reading it failed. */
bool close_input(FILE *file, const char *path);

/* At most GEZI_KEY_FILE_LIMIT + 1 bytes, which is enough to see that a file is too large. */
bytes read_file(const char *path);

/* A private copy of a file of any size. */
bytes read_whole_file(const char *path);

/* Feeds a file of any size to the stream. False, after a report, if it cannot be read. */
bool hash_file(gezi_hash_stream *stream, const char *path);

bool is_standard_output(const char *path);

/* ---- The file of -o ---- */

/* A secret is a private key or plaintext. */
typedef enum { SECRET_OUTPUT, PUBLIC_KEY_OUTPUT, SIGNATURE_OUTPUT, CIPHERTEXT_OUTPUT } output_kind;

/* Fails now if write_output would refuse the file. */
void check_output(const arguments *args, output_kind kind);

/* Writes the file aside. It takes its place if, and only if, the command succeeds. */
void write_output(const arguments *args, bytes contents, output_kind kind);
void commit_output(void);

/* Writes a line of hex to standard output. */
void print_secret(bytes secret);

/* Whether a file of that size plainly holds a result of that kind, other than a secret. */
bool is_earlier_result(const char *path, uint64_t size, output_kind kind);

/* The file that will become target: its descriptor, or -1. Both of these set errno. */
int pending_open(const char *target);
bool pending_commit(const char *target, bool may_replace);

/* ---- Hex and base64, without a branch or a table that depends on a digit ---- */

/* With a newline at the end. */
bytes hex_line(bytes raw);

/* A key, signature or ciphertext. Their bytes are random, so none looks like text. */
typedef struct {
    bytes raw; /* empty for an odd number of hex digits */
    enum { IN_BYTES, IN_HEX, IN_BASE64 } form;
    size_t digits;
} value;

/* What a file spells in hex or base64, or else the file. */
value decode_value(bytes file);

/* That of a signature's or a KEM ciphertext's file. */
value read_value(const char *path);

/* Its length and form, for a message. The next call overwrites the words. */
const char *describe(value found);

/* ---- SM2's forms. Those that return false do so for input of another form ---- */

bool sm2_ciphertext_as(bytes *out, gezi_sm2_form to, bytes in, gezi_sm2_form from);

/* False after a report. */
bool read_sm2_signature(bytes *raw, const char *path);
bytes sm2_der_signature(bytes raw);

/* ---- Algorithms and keys ---- */

typedef enum {
    KEMS = 1,
    SIGNATURES = 2,
    EXCHANGES = 4,
    HASHES = 8,
    WITH_KEYS = KEMS | SIGNATURES | EXCHANGES,
    ALL_ALGORITHMS = WITH_KEYS | HASHES
} families;

/* The descriptor of its family is set. The one exchange, X25519, has none. */
typedef struct {
    families family;
    const char *name, *standing, *type;
    size_t pk_len, sk_len, seed_len;
    const gezi_kem *kem;
    const gezi_sig *sig;
    const gezi_hash *hash;
} algorithm;

bool algorithm_at(algorithm *found, size_t index);

/* Fails with the nearest names among those families. */
algorithm find_algorithm(const char *name, families wanted);

/* Takes DER in hex or base64 too. */
gezi_status decode_key(gezi_key *key, bytes file, gezi_key_kind wanted);
bytes encode_key(gezi_key key, gezi_key_format format);
output_kind output_kind_of(gezi_key key);
void write_key(const arguments *args, gezi_key key, gezi_key_format format);
gezi_key read_key(const char *path, gezi_key_kind wanted);

/* The same for a file that has been read. */
gezi_key key_in_file(bytes file, const char *path, gezi_key_kind wanted);
gezi_key public_half(gezi_key key);

/* Fails unless the key from that file is of those families. */
algorithm algorithm_of(gezi_key key, const char *path, families wanted);
