#include "compare.h"
#include "peers.h"

enum { MESSAGES = 2, MESSAGE_LEN = 1 << 20 };

static uint8_t messages[MESSAGES][MESSAGE_LEN];
static const gezi_hash *hash;
static uint8_t *(*aws_hash)(const uint8_t *msg, size_t len, uint8_t *out);

static void digest(uint8_t *out, size_t i)
{
    MUST(gezi_hash_digest(hash, out, hash->digest_len, messages[i], MESSAGE_LEN));
}

static void aws_digest(uint8_t *out, size_t i)
{
    aws_hash(messages[i], MESSAGE_LEN, out);
}

static void ipp_sha3(uint8_t *out, size_t i)
{
    ippsHashMessage_rmf(messages[i], MESSAGE_LEN, out, ippsHashMethod_SHA3_256());
}

#define COMPARE_WITH_AWS(ours, theirs, ...)                                                        \
    (hash = &(ours), aws_hash = AWS_LC(theirs),                                                    \
     compare((workload){hash->name, MESSAGES},                                                     \
             (comparison){"1 MiB", hash->digest_len, digest, "AWS-LC", aws_digest,                 \
                          .target = {__VA_ARGS__}}))

void compare_hashes(void)
{
    fill_inputs(messages, sizeof messages);
    COMPARE_WITH_AWS(gezi_sha256, SHA256, 0, 0);
    COMPARE_WITH_AWS(gezi_sha512, SHA512, 0, 0);
    COMPARE_WITH_AWS(gezi_sha3_256, SHA3_256, 1, 1);
    compare((workload){hash->name, MESSAGES},
            (comparison){"1 MiB", 32, digest, "Intel IPP", ipp_sha3, .target = {1, 1}});
}
