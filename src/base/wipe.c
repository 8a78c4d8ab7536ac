#include "base/wipe.h"

#include "base/backend.h"

#include <string.h>

/*
 * The most stack that the sponge and a kernel use below a marked frame; the four-lane Keccak has
 * 1,600 bytes of state, and the portable one spills more on 32 bits. The tests of wiping fail if
 * this is too little.
 */
#if !defined(__OPTIMIZE__)
enum { KERNEL_STACK_BYTES = GEZI_SMALL ? 2048 : 24576 };
#elif GEZI_CORTEX_M4 && GEZI_SMALL && defined(__ARM_FP) && !defined(__OPTIMIZE_SIZE__)
enum { KERNEL_STACK_BYTES = 144 };
#elif GEZI_CORTEX_M4
enum { KERNEL_STACK_BYTES = 320 };
#elif GEZI_RISCV && GEZI_SMALL
enum { KERNEL_STACK_BYTES = sizeof(void *) == 8 ? 512 : 352 };
#elif GEZI_RISCV
enum { KERNEL_STACK_BYTES = 1024 };
#else
enum { KERNEL_STACK_BYTES = !GEZI_SMALL ? 2304 : sizeof(void *) == 8 ? 512 : 1024 };
#endif

/* Without a mark the kernels may be those of SHA-2 and SM3, which on the Cortex-M4 need more. */
enum { UNMARKED_STACK_BYTES = GEZI_STACK_GAP + (GEZI_CORTEX_M4 ? 384 : 0) };

#if __has_attribute(zero_call_used_regs) && (defined(__x86_64__) || defined(__i386__))
#define ZEROES_REGISTERS __attribute__((zero_call_used_regs("all-gpr")))
#elif __has_attribute(zero_call_used_regs) && defined(__aarch64__)
#define ZEROES_REGISTERS __attribute__((zero_call_used_regs("all")))
#else
#define ZEROES_REGISTERS
#endif

void gezi_wipe(void *memory, size_t len)
{
    if (len != 0) {
        memset(memory, 0, len);
        __asm__ volatile("" : : "r"(memory) : "memory");
    }
}

GEZI_NOINLINE void gezi_stack_note(gezi_stack_mark *mark)
{
    const uintptr_t here = (uintptr_t)__builtin_frame_address(0);

    if (here < mark->lowest) {
        mark->lowest = here;
    }
}

#if defined(__x86_64__)

#define LOW_REGISTERS "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15"
#define HIGH_REGISTERS "16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31"
#define ZERO_VECTORS(instructions)                                                                 \
    __asm__ volatile(instructions ::                                                               \
                         : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", \
                           "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15")

/* The C library's memcpy uses the widest registers there are, whichever back end was chosen. */
GEZI_INLINE void wipe_vector_registers(void)
{
    ZERO_VECTORS(".irp n," LOW_REGISTERS "; pxor %%xmm\\n, %%xmm\\n; .endr");
    if (__builtin_cpu_supports("avx")) {
        ZERO_VECTORS("vzeroupper");
    }
    if (__builtin_cpu_supports("avx512vl")) {
        ZERO_VECTORS(".irp n," HIGH_REGISTERS "; vpxord %%xmm\\n, %%xmm\\n, %%xmm\\n; .endr;"
                     ".irp n,0,1,2,3,4,5,6,7; kxorw %%k\\n, %%k\\n, %%k\\n; .endr");
    }
}

#elif defined(__arm__) && defined(__ARM_FP)

/* A compiler may spill to these. Every function restores the others. */
GEZI_INLINE void wipe_vector_registers(void)
{
    __asm__ volatile("vmov d0, %0, %0; vmov d1, %0, %0; vmov d2, %0, %0; vmov d3, %0, %0;"
                     "vmov d4, %0, %0; vmov d5, %0, %0; vmov d6, %0, %0; vmov d7, %0, %0"
                     :
                     : "r"(0)
                     : "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7");
}

#elif GEZI_RISCV && GEZI_RISCV_VECTORS

GEZI_INLINE void wipe_vector_registers(void)
{
    if (GEZI_CHOSEN == GEZI_RVV) {
        __asm__ volatile(".option push; .option arch, +zve64x; vsetvli t0, zero, e8, m8, ta, ma;"
                         ".irp n,0,8,16,24; vmv.v.i v\\n, 0; .endr; .option pop"
                         :
                         :
                         : "t0");
    }
}

#else

GEZI_INLINE void wipe_vector_registers(void)
{
}

#endif

GEZI_NOINLINE ZEROES_REGISTERS void gezi_wipe_traces(const gezi_stack_mark *noted)
{
    const gezi_stack_mark mark = noted != NULL ? *noted : GEZI_STACK_UNMARKED;
    const uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    const size_t depth = (mark.lowest < here ? here - mark.lowest : UNMARKED_STACK_BYTES) +
                         (mark.covers_kernels ? 0 : KERNEL_STACK_BYTES);

    /* Registers first: a signal's frame would copy them to stack that has been wiped. */
    wipe_vector_registers();
    uint8_t *const bottom = __builtin_alloca(depth);
    const size_t below = mark.exempt - (uintptr_t)bottom;

    if (below < depth && mark.exempt_len < depth - below) {
        gezi_wipe(bottom, below);
        gezi_wipe(bottom + below + mark.exempt_len, depth - below - mark.exempt_len);
    } else {
        gezi_wipe(bottom, depth);
    }
#if defined(__arm__) /* where gcc lacks the attribute */
    __asm__ volatile("mov r0, #0; mov r1, #0; mov r2, #0; mov r3, #0; mov r12, #0"
                     :
                     :
                     : "r0", "r1", "r2", "r3", "r12");
#elif defined(__riscv)
    __asm__ volatile(".irp r,a0,a1,a2,a3,a4,a5,a6,a7,t0,t1,t2,t3,t4,t5,t6; li \\r, 0; .endr"
                     :
                     :
                     : "a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "t0", "t1", "t2", "t3", "t4",
                       "t5", "t6");
#endif
}
