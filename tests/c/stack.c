/*
 * Runs each call on a painted stack, to measure its depth and see what it leaves there and in the
 * vector registers. Two runs that differ only in their secrets must leave the same bytes.
 */
#include "secrets.h"

#include <stdio.h>
#include <string.h>
#include <ucontext.h>

enum { STACK = 160 * 1024, LIMIT = 96 * 1024, SMALL_ML_DSA_LIMIT = 6656, PAINT = 0xC3, NEEDLE = 8 };

typedef struct {
    _Alignas(64) uint8_t stack[STACK];
    uint8_t registers[4096];
} traces;

static traces live, kept;
static const secret_call *current;

static void call_and_save_registers(void)
{
    current->call();
#if defined(__x86_64__)
    __asm__ volatile("xsave %0" : "=m"(live.registers) : "a"(0xE6), "d"(0));
    live.registers[512] = 0; /* which parts are in use, and a context switch changes that */
#endif
}

/* Returns the depth of the call. */
static size_t run(const secret_call *call)
{
    static ucontext_t outside, inside;
    size_t untouched = 0;

    current = call;
    memset(live.stack, PAINT, STACK);
    memset(live.registers, 0, sizeof live.registers);
    /* Only once, since a call pushes the registers that it starts with. */
    CHECK(inside.uc_link != NULL || getcontext(&inside) == 0);
    inside.uc_stack = (stack_t){.ss_sp = live.stack, .ss_size = STACK};
    inside.uc_link = &outside;
    makecontext(&inside, call_and_save_registers, 0);
    CHECK(swapcontext(&outside, &inside) == 0);
    while (live.stack[untouched] == PAINT) {
        untouched++;
    }
    return STACK - untouched;
}

static size_t limit_of(const secret_scene *scene, const secret_call *call)
{
    /* The calls whose names have an underscore hold a key besides. */
    const bool bounded =
        strchr(call->name, '_') == NULL && strcmp(scene->algorithm, "ML-DSA-65") == 0;

    return bounded && GEZI_SMALL ? SMALL_ML_DSA_LIMIT : LIMIT;
}

/* A packed secret has runs of zeros and ones, which memory holds anyway. */
static bool is_telling(const uint8_t *needle)
{
    size_t plain = 0;

    for (size_t i = 0; i < NEEDLE; i++) {
        plain += needle[i] == 0 || needle[i] == 0xFF;
    }
    return plain <= NEEDLE / 2;
}

static void check_no_copy_of(const secret_scene *scene)
{
    for (const secret *s = scene->secrets; s < scene->secrets + GEZI_COUNT(scene->secrets); s++) {
        for (size_t i = 0; i + NEEDLE <= s->len; i += NEEDLE) {
            CHECK(!is_telling(s->data + i) ||
                  memmem(&live, sizeof live, s->data + i, NEEDLE) == NULL);
        }
    }
}

/* The differences are 16-bit residues, which other data is not; or they lie within one matrix. */
static void check_only_matrices_differ(size_t matrix_len)
{
    const uint8_t *const now = (uint8_t *)&live, *const before = (uint8_t *)&kept;
    size_t first = SIZE_MAX;

    for (size_t i = 0; i < sizeof live; i += 2) {
        if (memcmp(now + i, before + i, 2) != 0) {
            first = first < i ? first : i;
            CHECK(matrix_len != 0 ? !GEZI_SMALL && i - first < matrix_len
                                  : now[i] + 256 * now[i + 1] < 3329);
        }
    }
}

void test_main(void)
{
    secret_scene scene;

    for (size_t i = 0; set_scene(&scene, i, 0); i++) {
        for (const secret_call *call = scene.calls; call->name != NULL; call++) {
            call->call(); /* binds the C library's symbols */
            set_scene(&scene, i, 0);
            const size_t depth = run(call);

            printf("%s %s: %zu bytes of stack\n", scene.algorithm, call->name, depth);
            CHECK(depth <= limit_of(&scene, call));
            check_no_copy_of(&scene);
            kept = live;
            set_scene(&scene, i, 1);
            run(call);
            if (call->leaves == ITS_MATRIX) {
                check_only_matrices_differ(scene.matrix_len);
            } else if (call->leaves == NOTHING) {
                CHECK(memcmp(&live, &kept, sizeof live) == 0);
            }
        }
    }
}
