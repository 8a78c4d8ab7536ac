/*
 * Inversion by divsteps (Bernstein and Yang, "Fast constant-time gcd computation and modular
 * inversion"). Started at delta = 1/2, 590 of them are enough for 256 bits.
 */
#include "base/u256.h"

enum {
    STEPS = GEZI_LIMB_BITS == 64 ? 20 : 15,
    BITS = GEZI_LIMB_BITS / 16 * 15,
    DIGITS = 256 / BITS + 1,
    BATCHES = 600 / BITS
};
#define DIGIT_MASK (((gezi_limb)1 << BITS) - 1)

/* Digits of BITS bits. The last holds the rest, and the sign. */
typedef struct {
    gezi_signed_limb digit[DIGITS];
} number;

/* Takes (f, g) to 2^BITS times their next values. The magnitudes in a row sum to at most 2^BITS. */
typedef struct {
    gezi_signed_limb row[2][2];
} transition;

GEZI_INLINE int64_t opaque(int64_t mask)
{
#if defined(GEZI_TAINT_MSAN)
    gezi_spread_taint(&mask, sizeof mask);
#else
    __asm__("" : "+r"(mask));
#endif
    return mask;
}

/* A word holds the low STEPS bits of f or g, and its row of the transition from bits 21 and 42. */
GEZI_INLINE void unpack_row(gezi_signed_limb row[2], int64_t packed)
{
    const int64_t both = (packed + (1 << 20)) >> 21;
    const int64_t second = (both + (1 << 20) - 1) >> 21;

    row[0] = (gezi_signed_limb)(both - second * (1 << 21));
    row[1] = (gezi_signed_limb)second;
}

/*
 * One divstep: if g is odd, f is added to it; or, if also delta > 0, f is subtracted from it and f
 * takes g's old value. Then g is halved.
 */
typedef struct {
    int64_t f, g;
    int64_t zeta; /* -delta - 1/2 */
    int64_t odd;  /* g's lowest bit as a mask, which the step with masks has a cycle early */
} divstep_state;

#if GEZI_X86_BACKENDS && !defined(GEZI_TAINT_MSAN)

/* Conditional moves make the chain from step to step four operations long. */
GEZI_INLINE divstep_state divstep(divstep_state s)
{
    int64_t twice_g = s.g + s.f, zeta = ~s.zeta;

    __asm__("test $1, %b[g]; cmovz %[g], %[twice_g]; test %[positive], %[g];"
            "cmovnz %[less], %[twice_g]; cmovnz %[g], %[f]; cmovz %[old_zeta], %[zeta]"
            : [twice_g] "+&r"(twice_g), [f] "+&r"(s.f), [zeta] "+&r"(zeta)
            : [g] "r"(s.g), [less] "r"(s.g - s.f), [old_zeta] "r"(s.zeta),
              [positive] "r"((uint64_t)s.zeta >> 63)
            : "cc");
    return (divstep_state){.f = s.f, .g = twice_g >> 1, .zeta = zeta - 1};
}

#else

GEZI_INLINE divstep_state divstep(divstep_state s)
{
    const int64_t positive = opaque(s.zeta >> 63);
    const int64_t swaps = positive & s.odd;
    const int64_t twice_g = opaque(s.g - swaps) + ((s.f ^ positive) & s.odd);

    return (divstep_state){s.f ^ ((s.f ^ s.g) & swaps), twice_g >> 1, (s.zeta ^ swaps) - 1,
                           opaque((int64_t)((uint64_t)twice_g << 62) >> 63)};
}

#endif

/* STEPS divsteps, which depend only on as many low bits. */
static GEZI_NOINLINE transition few_divsteps(int64_t *zeta, gezi_limb f_low, gezi_limb g_low)
{
    const int64_t f = (int64_t)(f_low & ((1U << STEPS) - 1)) + (1LL << (21 + STEPS));
    const int64_t g = (int64_t)(g_low & ((1U << STEPS) - 1)) + (1LL << (42 + STEPS));
    divstep_state s = {f, g, *zeta, opaque(-(g & 1))};
    transition out;

    GEZI_UNROLL
    for (size_t i = 0; i < STEPS; i++) {
        s = divstep(s);
    }
    *zeta = s.zeta;
    unpack_row(out.row[0], s.f);
    unpack_row(out.row[1], s.g);
    return out;
}

/* BITS divsteps. */
GEZI_INLINE transition divsteps(int64_t *zeta, gezi_limb f, gezi_limb g)
{
    transition all = {{{1, 0}, {0, 1}}};

    GEZI_UNROLL
    for (size_t done = 0; done < BITS; done += STEPS) {
        const transition t = few_divsteps(zeta, f, g), before = all;
        const gezi_limb next_f = ((gezi_limb)t.row[0][0] * f + (gezi_limb)t.row[0][1] * g) >> STEPS;

        g = ((gezi_limb)t.row[1][0] * f + (gezi_limb)t.row[1][1] * g) >> STEPS;
        f = next_f;
        GEZI_UNROLL
        for (size_t i = 0; i < 4; i++) {
            all.row[i / 2][i % 2] =
                t.row[i / 2][0] * before.row[0][i % 2] + t.row[i / 2][1] * before.row[1][i % 2];
        }
    }
    return all;
}

/* (row . pair + multiple modulus) / 2^BITS, which must be exact. */
GEZI_INLINE number combine(const gezi_signed_limb row[2], const number pair[2],
                           gezi_signed_limb multiple, const number *modulus)
{
    gezi_signed_wide sum = 0;
    number out;

    GEZI_UNROLL
    for (size_t i = 0; i < DIGITS; i++) {
        sum += (gezi_signed_wide)row[0] * pair[0].digit[i] +
               (gezi_signed_wide)row[1] * pair[1].digit[i] +
               (gezi_signed_wide)multiple * modulus->digit[i];
        if (i != 0) {
            out.digit[i - 1] = (gezi_signed_limb)((gezi_limb)sum & DIGIT_MASK);
        }
        sum >>= BITS;
    }
    out.digit[DIGITS - 1] = (gezi_signed_limb)sum;
    return out;
}

static number to_digits(const gezi_u256 *a)
{
    number out;

    GEZI_UNROLL
    for (size_t i = 0; i < DIGITS; i++) {
        const size_t at = i * BITS / GEZI_LIMB_BITS;
        const gezi_wide two =
            a->limb[at] | (at + 1 < GEZI_LIMBS ? (gezi_wide)a->limb[at + 1] << GEZI_LIMB_BITS : 0);

        out.digit[i] =
            (gezi_signed_limb)((gezi_limb)(two >> i * BITS % GEZI_LIMB_BITS) & DIGIT_MASK);
    }
    return out;
}

static gezi_u256 from_digits(const number *a)
{
    gezi_u256 out;

    EACH_LIMB (i) {
        const size_t at = i * GEZI_LIMB_BITS / BITS;

        out.limb[i] = (gezi_limb)(((gezi_limb)a->digit[at] | (gezi_wide)(gezi_limb)a->digit[at + 1]
                                                                 << BITS) >>
                                  i * GEZI_LIMB_BITS % BITS);
    }
    return out;
}

/* a = factor a + multiple modulus, for small numbers. */
static void adjust(number *a, gezi_signed_limb factor, gezi_signed_limb multiple,
                   const number *modulus)
{
    gezi_signed_wide sum = 0;

    for (size_t i = 0; i < DIGITS; i++) {
        sum +=
            (gezi_signed_wide)factor * a->digit[i] + (gezi_signed_wide)multiple * modulus->digit[i];
        a->digit[i] =
            (gezi_signed_limb)(i + 1 < DIGITS ? (gezi_limb)sum & DIGIT_MASK : (gezi_limb)sum);
        sum >>= BITS;
    }
}

GEZI_INLINE gezi_signed_limb sign_of(const number *a)
{
    return (gezi_signed_limb)opaque(a->digit[DIGITS - 1] >> (GEZI_LIMB_BITS - 1)) | 1;
}

gezi_u256 gezi_modular_inverse(const gezi_u256 *a, const gezi_modulus *modulus)
{
    const number m = to_digits(&modulus->value);
    number fg[2] = {m, to_digits(a)};
    number de[2] = {{{0}}, {{1}}}; /* f = d a and g = e a, modulo m */
    int64_t zeta = -1;

    for (size_t batch = 0; batch < BATCHES; batch++) {
        const transition t = divsteps(&zeta, (gezi_limb)fg[0].digit[0], (gezi_limb)fg[1].digit[0]);
        number next_fg[2], next_de[2];

        GEZI_UNROLL
        for (size_t i = 0; i < 2; i++) {
            const gezi_limb low = (gezi_limb)t.row[i][0] * (gezi_limb)de[0].digit[0] +
                                  (gezi_limb)t.row[i][1] * (gezi_limb)de[1].digit[0];

            next_fg[i] = combine(t.row[i], fg, 0, &m);
            next_de[i] = combine(t.row[i], de,
                                 (gezi_signed_limb)((0 - low) * modulus->inverse & DIGIT_MASK), &m);
        }
        memcpy(fg, next_fg, sizeof fg);
        memcpy(de, next_de, sizeof de);
    }
    /*
     * Now f is 1 or -1, so the inverse is f d. Each batch added at most m to |d|. Steps of 16 m, 8
     * m, ... m towards zero leave |d| <= m, and a last one makes d positive.
     */
    adjust(&de[0], sign_of(&fg[0]), 0, &m);
    for (gezi_signed_limb step = 16; step != 0; step >>= 1) {
        adjust(&de[0], 1, -step * sign_of(&de[0]), &m);
    }
    adjust(&de[0], 1, (1 - sign_of(&de[0])) >> 1, &m);
    return from_digits(&de[0]);
}
