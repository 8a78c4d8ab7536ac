/* Key exchanges, with both sides on one chip. */
#include "board.h"

#include "gezi.h"

#include <string.h>

/* Room for either algorithm. */
static uint8_t pk[1312], sk[2400], ct[1472];

static int exchange(const gezi_kem *kem)
{
    uint8_t sent[32], received[32];
    gezi_status status = gezi_kem_keygen(kem, pk, kem->pk_len, sk, kem->sk_len);

    if (status == GEZI_OK) {
        status = gezi_kem_encaps(kem, ct, kem->ct_len, sent, sizeof sent, pk, kem->pk_len);
    }
    if (status == GEZI_OK) {
        status = gezi_kem_decaps(kem, received, sizeof received, ct, kem->ct_len, sk, kem->sk_len);
    }
    const int agree = status == GEZI_OK && memcmp(sent, received, sizeof sent) == 0;

    board_print(kem->name);
    board_print(": ");
    board_print(agree ? "Both sides have the same secret" : gezi_status_message(status));
    board_print("\n");
    gezi_wipe(sk, sizeof sk);
    gezi_wipe(sent, sizeof sent);
    gezi_wipe(received, sizeof received);
    return !agree;
}

int main(void)
{
    int failures = exchange(&gezi_ml_kem_768);

#ifdef GEZI_FIRESABER_PLUS_PK_BYTES
    failures += exchange(&gezi_firesaber_plus);
#endif
    return failures;
}
