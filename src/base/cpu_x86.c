/* What an x86-64 processor and its operating system allow. */
#include "base/backend.h"

#if GEZI_X86_BACKENDS

#include <cpuid.h>

#if defined(__APPLE__)
#include "base/sysctl.h"

#include <stdlib.h>
#endif

static bool has_all(unsigned bits, unsigned wanted)
{
    return (bits & wanted) == wanted;
}

/* The register state that the system saves, by its bits in XCR0. */
enum { YMM_STATE = 0x06, ZMM_STATE = 0xE6, TILE_STATE = 0x60000 };

static bool saves(unsigned state)
{
    unsigned a, b, c, d;

    if (!__get_cpuid(1, &a, &b, &c, &d) || !has_all(c, bit_OSXSAVE)) {
        return false;
    }
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    return has_all(a, state);
}

#if defined(__APPLE__)

/*
 * macOS turns that state on only once a thread has used it, so XCR0 does not tell. Before Darwin
 * 21.3, which is macOS 12.2, returning from a signal could lose the mask registers.
 */
static bool saves_zmm(void)
{
    char release[32] = "", *rest;
    size_t len = sizeof release - 1;

    if (sysctlbyname("kern.osrelease", release, &len, NULL, 0) != 0) {
        return false;
    }
    const long major = strtol(release, &rest, 10);
    const long minor = *rest == '.' ? strtol(rest + 1, NULL, 10) : 0;

    return (major > 21 || (major == 21 && minor >= 3)) && gezi_sysctl_is_set("hw.optional.avx512f");
}

#else

static bool saves_zmm(void)
{
    return saves(ZMM_STATE);
}

#endif

static gezi_backend_id best_supported(void)
{
    unsigned a, b, c, d;

    if (!__get_cpuid(1, &a, &b, &c, &d) || !has_all(c, bit_AVX | bit_POPCNT)) {
        return GEZI_PORTABLE;
    }
    if (!saves(YMM_STATE) || !__get_cpuid_count(7, 0, &a, &b, &c, &d) ||
        !has_all(b, bit_AVX2 | bit_BMI | bit_BMI2)) {
        return GEZI_PORTABLE;
    }
    if (!saves_zmm() || !has_all(b, bit_AVX512F | bit_AVX512VL | bit_AVX512BW | bit_AVX512DQ)) {
        return GEZI_AVX2;
    }
    if (!has_all(b, bit_AVX512IFMA) ||
        !has_all(c, bit_AVX512VBMI | bit_AVX512VBMI2 | bit_AVX512VNNI)) {
        return GEZI_AVX512BW;
    }
    return GEZI_AVX512;
}

/* AMD reports a 256-bit data path, as in Zen 4, by the flag FP256. */
static bool is_half_width(void)
{
    unsigned a, b, c, d;

    return __get_cpuid(0x8000001A, &a, &b, &c, &d) && has_all(a, 1U << 2);
}

/*
 * SHA-2's rounds form one chain, so they are slow in vectors on Zen 5, where a vector instruction
 * takes at least two cycles. Every AMD processor keeps them in general registers.
 */
static bool is_amd(void)
{
    unsigned a, b, c, d;

    return __get_cpuid(0, &a, &b, &c, &d) && b == signature_AMD_ebx;
}

static bool has_extension(unsigned bit)
{
    unsigned a, b, c, d;

    return __get_cpuid_count(7, 0, &a, &b, &c, &d) && has_all(b, bit);
}

static bool has_aes(void)
{
    unsigned a, b, c, d;

    return __get_cpuid(1, &a, &b, &c, &d) && has_all(c, bit_AES | bit_PCLMUL);
}

/*
 * Intel's later cores report MCDT_NO. Those before Skylake, and the Atoms, are unaffected without
 * saying so, and lose a few cycles of each call here.
 */
static bool has_mxcsr_timing(void)
{
    enum { MCDT_NO = 1 << 5 };
    unsigned a, b, c, d;

    return __get_cpuid(0, &a, &b, &c, &d) && b == signature_INTEL_ebx &&
           !(__get_cpuid_count(7, 2, &a, &b, &c, &d) && has_all(d, MCDT_NO));
}

gezi_cpu gezi_cpu_features(void)
{
    const gezi_backend_id best = best_supported();

    return (gezi_cpu){.chosen = (uint8_t)best,
                      .half_width = is_half_width(),
                      .scalar_sha2 = is_amd(),
                      .fast_adx = is_amd() && has_extension(bit_ADX),
                      .zen5 = is_amd() && !is_half_width(),
                      .mxcsr_timing = has_mxcsr_timing(),
                      .amx = saves(TILE_STATE),
                      .aes = has_aes(),
                      .sha = has_extension(bit_SHA)};
}

#endif
