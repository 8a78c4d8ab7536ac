/* The arithmetic of transform.h. */
#include "toolkit/transform.h"

static size_t plane_len(const gezi_transform *transform)
{
    return transform->twiddles.size * transform->mod.word_len;
}

/* Each unzip moves the lowest bit of a word's index to the top. */
static void shuffle(const gezi_transform *transform, uint8_t *out, const uint8_t *in,
                    uint8_t *scratch, void (*step)(void *, const void *, size_t))
{
    const size_t n = transform->block * transform->twiddles.size;

    for (size_t planes = 1; planes < transform->block; planes *= 2) {
        uint8_t *const next = in == out ? scratch : out;

        step(next, in, n);
        in = next;
    }
    if (in != out) {
        memcpy(out, in, n * transform->mod.word_len);
    }
}

void gezi_planes_split(const gezi_transform *transform, uint8_t *out, const uint8_t *in,
                       uint8_t *scratch)
{
    shuffle(transform, out, in, scratch, transform->words->unzip);
}

void gezi_planes_join(const gezi_transform *transform, uint8_t *out, const uint8_t *in,
                      uint8_t *scratch)
{
    shuffle(transform, out, in, scratch, transform->words->zip);
}

void gezi_planes_forward(const gezi_transform *transform, uint8_t *out, const uint8_t *in,
                         uint8_t *scratch)
{
    if (transform->block != 1) {
        gezi_planes_split(transform, out, in, scratch);
        in = out;
    }
    for (size_t j = 0, at = 0; j < transform->block; j++, at += plane_len(transform)) {
        transform->words->forward(out + at, in + at, &transform->twiddles);
    }
}

void gezi_planes_inverse(const gezi_transform *transform, uint8_t *out, uint8_t *in,
                         uint8_t *scratch)
{
    for (size_t j = 0, at = 0; j < transform->block; j++, at += plane_len(transform)) {
        transform->words->inverse(out + at, in + at, &transform->twiddles);
    }
    if (transform->block != 1) {
        gezi_planes_join(transform, out, out, scratch);
    }
}

/* The schoolbook product, in which x^d is gamma. */
void gezi_planes_multiply(const gezi_transform *transform, uint8_t *out, bool adds,
                          const uint8_t *a, const uint8_t *b, uint8_t *scratch)
{
    const size_t d = transform->block, size = transform->twiddles.size, len = plane_len(transform);
    const gezi_word_kernels *const words = transform->words;
    const gezi_mod *const mod = &transform->mod;

    for (size_t j = 0; j < d; j++, out += len) {
        for (size_t i = 0; i <= j; i++) {
            words->mul(out, adds || i != 0 ? out : NULL, a + i * len, b + (j - i) * len, size, mod);
        }
        for (size_t i = j + 1; i < d; i++) {
            words->mul(scratch, i != j + 1 ? scratch : NULL, a + i * len, b + (d + j - i) * len,
                       size, mod);
        }
        if (j + 1 < d) {
            words->mul(out, out, scratch, transform->gammas, size, mod);
        }
    }
}

/* One plane to the power q - 2, which inverts all its words but zeros. */
static void invert_words(const gezi_transform *transform, uint8_t *out, const uint8_t *in)
{
    const gezi_mod *const mod = &transform->mod;

    memcpy(out, in, plane_len(transform));
    for (size_t bit = gezi_bit_length(mod->q - 2) - 1; bit-- > 0;) {
        transform->words->mul(out, NULL, out, out, transform->twiddles.size, mod);
        if (((mod->q - 2) >> bit & 1) != 0) {
            transform->words->mul(out, NULL, out, in, transform->twiddles.size, mod);
        }
    }
}

/*
 * a(x) a(-x) has only even powers. So conjugates take a block down to a number, its norm, and the
 * inverse is their product over that norm.
 */
bool gezi_planes_invert(const gezi_transform *transform, uint8_t *planes, uint8_t *scratch)
{
    const gezi_mod *const mod = &transform->mod;
    const size_t d = transform->block, size = transform->twiddles.size, len = plane_len(transform);
    uint8_t *const conjugates = scratch + d * len, *const conjugate = conjugates + d * len;
    uint8_t *const product = conjugate + d * len;
    const gezi_affine negation = gezi_affine_of(mod->q - 1, 0, mod->q);
    const gezi_affine less_one = gezi_shift_by(mod->q - 1, mod);

    memset(conjugates, 0, d * len);
    transform->words->scale(conjugates, planes, size, &(gezi_affine){.addend = 1}, mod);
    for (size_t odd = 1; odd < d; odd *= 2) {
        memcpy(conjugate, planes, d * len);
        for (size_t j = odd; j < d; j += 2 * odd) {
            transform->words->scale(conjugate + j * len, planes + j * len, size, &negation, mod);
        }
        gezi_planes_multiply(transform, product, false, planes, conjugate, scratch);
        memcpy(planes, product, d * len);
        gezi_planes_multiply(transform, product, false, conjugates, conjugate, scratch);
        memcpy(conjugates, product, d * len);
    }
    invert_words(transform, product, planes);
    for (size_t j = 0; j < d; j++) {
        transform->words->mul(planes + j * len, NULL, conjugates + j * len, product, size, mod);
    }
    transform->words->scale(product, product, size, &less_one, mod);
    return transform->words->all_below(product, size, mod->q - 1);
}
