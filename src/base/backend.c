#include "base/backend.h"

#include "base/name.h"

#include <gezi/common.h>

static const char *const names[GEZI_BACKENDS] = {"portable", "avx2", "avx512"};

#if GEZI_X86_BACKENDS

#include <cpuid.h>
#include <stdlib.h>

_Atomic gezi_cpu gezi_cpu_cache;

static bool has_all(unsigned bits, unsigned wanted)
{
    return (bits & wanted) == wanted;
}

static gezi_backend_id best_supported(void)
{
    /* The register state that the system saves, by its bits in XCR0. */
    enum { YMM_STATE = 0x06, ZMM_STATE = 0xE6 };
    unsigned a, b, c, d, saved;

    if (!__get_cpuid(1, &a, &b, &c, &d) || !has_all(c, bit_OSXSAVE | bit_AVX | bit_POPCNT)) {
        return GEZI_PORTABLE;
    }
    __asm__("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!has_all(saved, YMM_STATE) || !__get_cpuid_count(7, 0, &a, &b, &c, &d) ||
        !has_all(b, bit_AVX2 | bit_BMI | bit_BMI2)) {
        return GEZI_PORTABLE;
    }
    if (!has_all(saved, ZMM_STATE) || !has_all(c, bit_AVX512VBMI | bit_AVX512VBMI2) ||
        !has_all(b, bit_AVX512F | bit_AVX512VL | bit_AVX512BW | bit_AVX512DQ | bit_AVX512IFMA)) {
        return GEZI_AVX2;
    }
    return GEZI_AVX512;
}

/* AMD reports a 256-bit data path, as in Zen 4, by the flag FP256. */
static bool is_half_width(void)
{
    unsigned a, b, c, d;

    return __get_cpuid(0x8000001A, &a, &b, &c, &d) && has_all(a, 1U << 2);
}

static bool has_extension(unsigned bit)
{
    unsigned a, b, c, d;

    return __get_cpuid_count(7, 0, &a, &b, &c, &d) && has_all(b, bit);
}

static gezi_backend_id cap_from_environment(void)
{
    const char *name = getenv("GEZI_BACKEND");
    gezi_backend_id cap = GEZI_BACKENDS - 1;

    if (name != NULL && name[0] != '\0') {
        while (cap != GEZI_PORTABLE && !gezi_same_name(name, names[cap])) {
            cap--;
        }
    }
    return cap;
}

gezi_cpu gezi_cpu_detect(void)
{
    const gezi_backend_id best = best_supported();
    const gezi_backend_id cap = cap_from_environment();
    const uint8_t chosen = (uint8_t)(best < cap ? best : cap);
    const gezi_cpu cpu = {.chosen = chosen,
                          .chosen_for_curves = has_extension(bit_ADX) ? chosen : GEZI_PORTABLE,
                          .known = true,
                          .half_width = is_half_width(),
                          .sha = has_extension(bit_SHA)};

    atomic_store_explicit(&gezi_cpu_cache, cpu, memory_order_relaxed);
    return cpu;
}

const char *gezi_backend(void)
{
    return names[gezi_cpu_get().chosen];
}

#else

const char *gezi_backend(void)
{
    return GEZI_CORTEX_M4 ? "cortex_m4" : names[GEZI_PORTABLE];
}

#endif
