/* Shows whether this processor's vector units are slow after a pause, and a warm-up would help. */
#include "../../provider/touch.h"

#include <gezi/gezi.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 301, PAUSE_NS = 4 * TOUCH_PERIOD_NS + TOUCH_PERIOD_NS / 2 };
enum { BUSY, COLD, TOUCHED, MANNERS };

static double now_ns(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static void must(gezi_status status)
{
    if (status != GEZI_OK) {
        (void)fprintf(stderr, "gezi-cold-start: %s\n", gezi_status_message(status));
        exit(EXIT_FAILURE);
    }
}

/*
 * Waits in a busy loop. A sleep would also empty the caches and lower the clock rate, which no
 * warm-up of the vector units can undo.
 */
static void pause_with(const gezi_mod *mod)
{
    const double start = now_ns();

    for (int due = TOUCH_PERIOD_NS; due < PAUSE_NS + TOUCH_PERIOD_NS; due += TOUCH_PERIOD_NS) {
        while (now_ns() - start < (due < PAUSE_NS ? due : PAUSE_NS)) {
        }
        if (mod != NULL && due < PAUSE_NS) {
            must(touch(mod));
        }
    }
}

/* A server's arithmetic for one hybrid handshake. */
static double handshake_ns(const uint8_t *share, const void *signer)
{
    uint8_t ct[GEZI_X25519_ML_KEM_768_CT_BYTES], secret[64], signature[64];
    const double start = now_ns();

    must(gezi_kem_encaps(&gezi_x25519_ml_kem_768, ct, sizeof ct, secret, sizeof secret, share,
                         GEZI_X25519_ML_KEM_768_PK_BYTES));
    must(gezi_sig_sign_prepared(signature, sizeof signature, ct, 130, NULL, 0, signer));
    return now_ns() - start;
}

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(void)
{
    static uint8_t pk[GEZI_X25519_ML_KEM_768_PK_BYTES], sk[GEZI_X25519_ML_KEM_768_SK_BYTES];
    static _Alignas(64) uint8_t signer[GEZI_ED25519_PRIVATE_SIZE];
    static double times[MANNERS][ROUNDS];
    double median[MANNERS];
    gezi_mod mod;

    must(touch_init(&mod));
    must(gezi_kem_keygen(&gezi_x25519_ml_kem_768, pk, sizeof pk, sk, sizeof sk));
    must(gezi_sig_prepare_private(&gezi_ed25519, signer, sizeof signer, sk, 32));
    for (int round = 0; round < ROUNDS; round++) {
        pause_with(NULL);
        times[COLD][round] = handshake_ns(pk, signer);
        pause_with(&mod);
        times[TOUCHED][round] = handshake_ns(pk, signer);
        times[BUSY][round] = handshake_ns(pk, signer);
    }
    for (int manner = 0; manner < MANNERS; manner++) {
        qsort(times[manner], ROUNDS, sizeof(double), by_size);
        median[manner] = times[manner][ROUNDS / 2] / 1e3;
    }
    printf("A handshake's arithmetic on the %s back end, in microseconds:\n"
           "%7.1f straight after another\n%7.1f after a pause\n%7.1f after a pause with warm-up\n",
           gezi_backend(), median[BUSY], median[COLD], median[TOUCHED]);
    puts(median[COLD] > 1.1 * median[TOUCHED]
             ? "This processor has a cold start: warm_up = 1 can help."
             : "A warm-up gains less than 10% on this processor: leave it off.");
    return 0;
}
