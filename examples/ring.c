/* Multiplies Gaussian noise by x in Z_q[x]/(x^n + 1), which rotates it and negates one term. */
#include <gezi/gezi.h>

#include <stdio.h>
#include <stdlib.h>

enum { N = 256, Q = 12289 };

static void check(gezi_status status)
{
    if (status != GEZI_OK) {
        fprintf(stderr, "%s\n", gezi_status_message(status));
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    gezi_ring *ring;
    gezi_gaussian *gaussian;
    gezi_sampler sampler;
    int64_t noise[N], rotated[N];
    uint16_t a[N], x[N] = {0, 1}; /* ring->mod.word_len is 2 for this q */

    check(gezi_ring_create(&ring, N, Q));
    check(gezi_gaussian_create(&gaussian, 3.2, GEZI_GAUSSIAN_TABLE));
    check(gezi_sampler_init(&sampler));
    const size_t work_len = gezi_ring_work_len(ring, 1);
    void *const work = malloc(work_len);

    check(gezi_sample_gaussian(noise, N, gaussian, &sampler));
    check(gezi_mod_reduce(&ring->mod, a, noise, N, GEZI_FROM_INT64));
    check(gezi_ring_mul(ring, a, a, x, 1, work, work_len));
    check(gezi_mod_lift(&ring->mod, rotated, a, N, -(Q / 2)));
    puts(rotated[0] == -noise[N - 1] && rotated[1] == noise[0] ? "x^n is -1." : "Wrong product.");

    gezi_wipe(work, work_len);
    free(work);
    gezi_gaussian_free(gaussian);
    gezi_ring_free(ring);
    return 0;
}
