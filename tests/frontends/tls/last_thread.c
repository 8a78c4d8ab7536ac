/* Its main thread uses the provider and ends. The process must then end too. */
#include "expect.h"

#include <openssl/evp.h>

#include <pthread.h>

int main(void)
{
    EVP_PKEY *const key = EVP_PKEY_Q_keygen(NULL, NULL, "X25519");

    EXPECT(key != NULL);
    EVP_PKEY_free(key);
    pthread_exit(NULL);
}
