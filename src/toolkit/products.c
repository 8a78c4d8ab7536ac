/* The arithmetic of gezi/ring.h. */
#include "toolkit/ring.h"

/* What one call works with. */
typedef struct {
    const gezi_whole_ring *ring;
    size_t n, primes;
    size_t element_len, image_len;
    uint8_t *scratch, *sum, *entry, *vector; /* images, in this order */
} call;

static size_t elements_len(const gezi_ring *ring, size_t count)
{
    return ring != NULL ? gezi_array_len(count, gezi_log2(ring->n * ring->mod.word_len)) : 0;
}

GEZI_INLINE gezi_status begin(call *c, const gezi_ring *ring, const void *out, size_t count,
                              size_t columns, void *work, size_t work_len)
{
    if (ring == NULL || work == NULL) {
        return GEZI_ERR_ARGUMENT;
    }
    const size_t needed = gezi_ring_workspace_bytes(ring, columns);

    if (needed == 0) {
        return GEZI_ERR_COLUMNS;
    }
    if (work_len < needed) {
        return GEZI_ERR_LENGTH;
    }
    const size_t primes = gezi_ring_primes(ring, columns), len = gezi_ring_image_len(ring, primes);
    uint8_t *const first = gezi_line_from(work);

    *c = (call){(const gezi_whole_ring *)ring,
                ring->n,
                primes,
                ring->n * ring->mod.word_len,
                len,
                first,
                first + len,
                first + 2 * len,
                first + 3 * len};
    return gezi_check_array(out, count, gezi_log2(c->element_len));
}

/* Each element is checked just before it is used, while that brings it into the cache. */
GEZI_INLINE gezi_status check_element(const call *c, const uint8_t *element)
{
    const gezi_mod *const mod = &c->ring->shown.mod;

    return gezi_check_below(gezi_words_of(mod), element, c->n, mod->q);
}

GEZI_INLINE gezi_status to_image(const call *c, uint8_t *image, const uint8_t *element)
{
    GEZI_TRY(check_element(c, element));
    if (c->primes != 0) {
        gezi_crt_forward(&c->ring->crt, c->primes, image, element, c->scratch);
    } else {
        gezi_planes_forward(&c->ring->transform, image, element, c->scratch);
    }
    return GEZI_OK;
}

GEZI_INLINE void multiply(const call *c, uint8_t *out, bool adds, const uint8_t *a,
                          const uint8_t *b)
{
    if (c->primes != 0) {
        gezi_crt_multiply(&c->ring->crt, c->primes, out, adds, a, b);
    } else {
        gezi_planes_multiply(&c->ring->transform, out, adds, a, b, c->scratch);
    }
}

GEZI_INLINE void from_image(const call *c, uint8_t *element, uint8_t *image)
{
    if (c->primes != 0) {
        gezi_crt_inverse(&c->ring->crt, c->primes, element, image, c->scratch);
    } else {
        gezi_planes_inverse(&c->ring->transform, element, image, c->scratch);
    }
}

GEZI_INLINE gezi_status mul_one(const call *c, uint8_t *out, const uint8_t *a, const uint8_t *b,
                                gezi_stack_mark *mark)
{
    const gezi_transform *const transform = &c->ring->transform;

    if (c->ring->shown.method == GEZI_RING_FULL_NTT) {
        return gezi_range_verdict(
            transform->words->product(out, a, b, c->scratch, &transform->twiddles, mark));
    }
    if (c->primes != 0) {
        GEZI_TRY(check_element(c, a));
        GEZI_TRY(check_element(c, b));
        gezi_crt_product(&c->ring->crt, c->primes, out, a, b, c->scratch, mark);
    } else {
        GEZI_TRY(to_image(c, c->vector, a));
        GEZI_TRY(to_image(c, c->entry, b));
        multiply(c, c->sum, false, c->entry, c->vector);
        from_image(c, out, c->sum);
    }
    return GEZI_OK;
}

static GEZI_NOINLINE gezi_status mul(const gezi_ring *ring, uint8_t *out, const uint8_t *a,
                                     const uint8_t *b, size_t count, void *work, size_t work_len,
                                     gezi_stack_mark *mark)
{
    call c;

    GEZI_TRY(begin(&c, ring, out, count, 1, work, work_len));
    GEZI_TRY(gezi_check_array(a, count, 0));
    GEZI_TRY(gezi_check_array(b, count, 0));
    /* Wiping the usual depth would add a sixth to the time of a small product. */
    mark->covers_kernels = ring->method == GEZI_RING_FULL_NTT;
    if (!mark->covers_kernels) {
        gezi_stack_note_below(mark, GEZI_RING_STACK);
    }
    for (size_t at = 0; at < count * c.element_len; at += c.element_len) {
        GEZI_TRY(mul_one(&c, out + at, a + at, b + at, mark));
    }
    return GEZI_OK;
}

gezi_status gezi_ring_mul(const gezi_ring *ring, void *out, const void *a, const void *b,
                          size_t count, void *work, size_t work_len)
{
    gezi_interrupt_watch();
    gezi_stack_mark mark = GEZI_STACK_UNMARKED;

    return GEZI_RUN_MARKED(&mark, out, elements_len(ring, count),
                           mul(ring, out, a, b, count, work, work_len, &mark));
}

static GEZI_NOINLINE gezi_status matvec(const gezi_ring *ring, uint8_t *out, const uint8_t *matrix,
                                        const uint8_t *vector, size_t rows, size_t columns,
                                        void *work, size_t work_len)
{
    call c;

    GEZI_TRY(begin(&c, ring, out, rows, columns, work, work_len));
    GEZI_TRY(gezi_check_array(matrix, rows, 0));
    GEZI_TRY(gezi_check_array(vector, columns, 0));
    for (size_t j = 0; j < columns; j++) {
        GEZI_TRY(to_image(&c, c.vector + j * c.image_len, vector + j * c.element_len));
    }
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < columns; j++, matrix += c.element_len) {
            GEZI_TRY(to_image(&c, c.entry, matrix));
            multiply(&c, c.sum, j != 0, c.entry, c.vector + j * c.image_len);
        }
        from_image(&c, out + i * c.element_len, c.sum);
    }
    return GEZI_OK;
}

gezi_status gezi_ring_matvec(const gezi_ring *ring, void *out, const void *matrix,
                             const void *vector, size_t rows, size_t columns, void *work,
                             size_t work_len)
{
    return GEZI_RUN_WITHIN(GEZI_RING_STACK, out, elements_len(ring, rows),
                           matvec(ring, out, matrix, vector, rows, columns, work, work_len));
}

typedef enum { NTT, INVERSE_NTT, POINTWISE, INVERT } operation;

static gezi_status transform_one(const call *c, operation what, uint8_t *out, const uint8_t *a,
                                 const uint8_t *b)
{
    const gezi_transform *const transform = &c->ring->transform;

    GEZI_TRY(check_element(c, a));
    switch (what) {
    case NTT:
        gezi_planes_forward(transform, out, a, c->scratch);
        gezi_planes_join(transform, out, out, c->scratch);
        break;
    case INVERSE_NTT:
        gezi_planes_split(transform, out, a, c->scratch);
        from_image(c, out, out);
        break;
    case POINTWISE:
        GEZI_TRY(check_element(c, b));
        gezi_planes_split(transform, c->entry, a, c->scratch);
        gezi_planes_split(transform, c->vector, b, c->scratch);
        multiply(c, out, false, c->entry, c->vector);
        gezi_planes_join(transform, out, out, c->scratch);
        break;
    case INVERT:
        gezi_planes_forward(transform, out, a, c->scratch);
        /* The caller is told, and draws another element. */
        if (gezi_declassified(gezi_planes_invert(transform, out, c->scratch)) == 0) {
            return GEZI_ERR_NOT_INVERTIBLE;
        }
        from_image(c, out, out);
        break;
    }
    return GEZI_OK;
}

static GEZI_NOINLINE gezi_status transform_all(operation what, const gezi_ring *ring, uint8_t *out,
                                               const uint8_t *a, const uint8_t *b, size_t count,
                                               void *work, size_t work_len)
{
    call c;

    GEZI_TRY(begin(&c, ring, out, count, 1, work, work_len));
    GEZI_TRY(gezi_check_array(a, count, 0));
    GEZI_TRY(gezi_check_array(b, count, 0));
    if (ring->method == GEZI_RING_CRT) {
        return gezi_is_prime(ring->mod.q) ? GEZI_ERR_NO_TRANSFORM : GEZI_ERR_NOT_PRIME;
    }
    for (size_t at = 0; at < count * c.element_len; at += c.element_len) {
        GEZI_TRY(transform_one(&c, what, out + at, a + at, b + at));
    }
    return GEZI_OK;
}

static gezi_status run(operation what, const gezi_ring *ring, void *out, const void *a,
                       const void *b, size_t count, void *work, size_t work_len)
{
    return GEZI_RUN_WITHIN(GEZI_BUFFERED_STACK, out, elements_len(ring, count),
                           transform_all(what, ring, out, a, b, count, work, work_len));
}

gezi_status gezi_ring_ntt(const gezi_ring *ring, void *out, const void *in, size_t count,
                          void *work, size_t work_len)
{
    return run(NTT, ring, out, in, in, count, work, work_len);
}

gezi_status gezi_ring_inverse_ntt(const gezi_ring *ring, void *out, const void *in, size_t count,
                                  void *work, size_t work_len)
{
    return run(INVERSE_NTT, ring, out, in, in, count, work, work_len);
}

gezi_status gezi_ring_pointwise(const gezi_ring *ring, void *out, const void *a, const void *b,
                                size_t count, void *work, size_t work_len)
{
    return run(POINTWISE, ring, out, a, b, count, work, work_len);
}

gezi_status gezi_ring_invert(const gezi_ring *ring, void *out, const void *in, size_t count,
                             void *work, size_t work_len)
{
    return run(INVERT, ring, out, in, in, count, work, work_len);
}
