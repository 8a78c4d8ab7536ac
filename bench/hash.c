#include "peers.h"
#include "race.h"

enum { MESSAGES = 2, MESSAGE_LEN = 1 << 20 };

static uint8_t messages[MESSAGES][MESSAGE_LEN];

static void sha3(uint8_t *out, size_t i)
{
    MUST(gezi_hash_digest(&gezi_sha3_256, out, 32, messages[i], MESSAGE_LEN));
}

static void aws_sha3(uint8_t *out, size_t i)
{
    AWS_LC(SHA3_256)(messages[i], MESSAGE_LEN, out);
}

static void ipp_sha3(uint8_t *out, size_t i)
{
    ippsHashMessage_rmf(messages[i], MESSAGE_LEN, out, ippsHashMethod_SHA3_256());
}

void race_hashes(void)
{
    const race_course course = {"SHA3-256", MESSAGES};

    fill_inputs(messages, sizeof messages);
    race(course, (race_row){"1 MiB", 32, sha3, "AWS-LC", aws_sha3, .target = {1, 1}});
    race(course, (race_row){"1 MiB", 32, sha3, "Intel IPP", ipp_sha3, .target = {1, 1}});
}
