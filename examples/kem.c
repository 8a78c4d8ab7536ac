/* Agrees on a secret with ML-KEM-768. Build: cc kem.c $(pkg-config --cflags --libs gezi) */
#include <gezi/gezi.h>

#include <stdio.h>
#include <string.h>

int main(void)
{
    const gezi_kem *const kem = &gezi_ml_kem_768;
    uint8_t pk[GEZI_ML_KEM_768_PK_BYTES], sk[GEZI_ML_KEM_768_SK_BYTES];
    uint8_t ct[GEZI_ML_KEM_768_CT_BYTES];
    uint8_t sent[GEZI_ML_KEM_SS_BYTES], received[GEZI_ML_KEM_SS_BYTES];
    gezi_status status = gezi_kem_keygen(kem, pk, sizeof pk, sk, sizeof sk);

    if (status == GEZI_OK) {
        status = gezi_kem_encaps(kem, ct, sizeof ct, sent, sizeof sent, pk, sizeof pk);
    }
    if (status == GEZI_OK) {
        status = gezi_kem_decaps(kem, received, sizeof received, ct, sizeof ct, sk, sizeof sk);
    }
    gezi_wipe(sk, sizeof sk);
    if (status != GEZI_OK) {
        puts(gezi_status_message(status));
        return 1;
    }
    puts(memcmp(sent, received, sizeof sent) == 0 ? "The secrets agree." : "The secrets differ.");
    return 0;
}
