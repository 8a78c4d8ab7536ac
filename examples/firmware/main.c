/* A key exchange with ML-KEM-768, with both sides on one chip. */
#include "board.h"

#include "gezi.h"

#include <string.h>

int main(void)
{
    static uint8_t pk[GEZI_ML_KEM_768_PK_BYTES], sk[GEZI_ML_KEM_768_SK_BYTES];
    static uint8_t ct[GEZI_ML_KEM_768_CT_BYTES];
    uint8_t sent[GEZI_ML_KEM_SS_BYTES], received[GEZI_ML_KEM_SS_BYTES];
    const gezi_kem *const kem = &gezi_ml_kem_768;
    gezi_status status = gezi_kem_keygen(kem, pk, sizeof pk, sk, sizeof sk);

    if (status == GEZI_OK) {
        status = gezi_kem_encaps(kem, ct, sizeof ct, sent, sizeof sent, pk, sizeof pk);
    }
    if (status == GEZI_OK) {
        status = gezi_kem_decaps(kem, received, sizeof received, ct, sizeof ct, sk, sizeof sk);
    }
    const int agree = status == GEZI_OK && memcmp(sent, received, sizeof sent) == 0;

    board_print(agree ? "Both sides have the same secret" : gezi_status_message(status));
    board_print("\n");
    gezi_wipe(sk, sizeof sk);
    gezi_wipe(sent, sizeof sent);
    gezi_wipe(received, sizeof received);
    return !agree;
}
