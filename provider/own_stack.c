#include "own_stack.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>

/* Generous, because sanitizers enlarge stack frames and untouched pages use no memory. */
enum { STACK_LEN = 256 << 10, GUARD_LEN = 64 << 10, MAPPED_LEN = GUARD_LEN + STACK_LEN };

/* Enough for Gezi's deepest call, plus a signal frame on top of it. */
enum { NEEDED_LEN = 128 << 10 };

typedef struct {
    uintptr_t low, high;
} bounds;

typedef struct {
    bounds usual; /* of the stack that the thread was given, or empty if that is unknown */

    /* A coroutine that runs one piece of work each time that the thread resumes it. */
    ucontext_t caller, own;
    uint8_t *pages;      /* NULL until it is needed */
    int (*work)(void *); /* NULL while it is idle */
    void *arguments;
    int result;
} thread;

static _Thread_local thread *current;
static bounds main_stack;
static _Atomic size_t calling_threads;
static pthread_key_t at_thread_exit;
static bool exits_are_seen;

static void serve(void)
{
    for (thread *const self = current;;) {
        self->result = self->work(self->arguments);
        (void)swapcontext(&self->own, &self->caller);
    }
}

/* Runs when a thread ends, even after the provider's teardown: the module is never unmapped. */
static void drop_at_exit(void *context)
{
    thread *const self = context;

    current = NULL;
    if (self->pages != NULL) {
        munmap(self->pages, MAPPED_LEN);
    }
    free(self);
    calling_threads--;
}

/* After fork, only the thread that called it exists. */
static void enter_child(void)
{
    calling_threads = current != NULL;
}

/*
 * Runs when the module is loaded, before a daemon's sandbox can forbid getrlimit. It estimates the
 * main thread's stack from AT_RANDOM, which points near its top, just below the arguments and
 * environment. These take at most a quarter of the stack limit, so half of the limit is certain to
 * be available below that address.
 */
__attribute__((constructor)) static void watch_threads(void)
{
    enum { USUAL_LIMIT = 8 << 20 };
    const uintptr_t top = getauxval(AT_RANDOM);
    struct rlimit limit;

    if (top > USUAL_LIMIT && getrlimit(RLIMIT_STACK, &limit) == 0) {
        main_stack =
            (bounds){top - (limit.rlim_cur < USUAL_LIMIT ? limit.rlim_cur : USUAL_LIMIT) / 2, top};
    }
    exits_are_seen = pthread_key_create(&at_thread_exit, drop_at_exit) == 0 &&
                     pthread_atfork(NULL, NULL, enter_child) == 0;
}

/* The main thread uses the estimate, as pthread_getattr_np reads /proc, which a chroot lacks. */
static bounds usual_stack(void)
{
    pthread_attr_t attributes;
    void *low = NULL;
    size_t len = 0;

    if (gettid() == getpid()) {
        return main_stack;
    }
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        (void)pthread_attr_getstack(&attributes, &low, &len);
        pthread_attr_destroy(&attributes);
    }
    return (bounds){(uintptr_t)low, (uintptr_t)low + len};
}

static thread *this_thread(void)
{
    if (current == NULL && exits_are_seen) {
        thread *const self = calloc(1, sizeof *self);

        if (self == NULL || pthread_setspecific(at_thread_exit, self) != 0) {
            free(self);
            return NULL;
        }
        self->usual = usual_stack();
        current = self;
        calling_threads++;
    }
    return current;
}

/*
 * Signals are blocked on the provider's stack, since the program's handlers may assume that they
 * run on the thread's usual one, as a garbage collector's do. Signals that report a fault stay
 * unblocked, because the kernel would otherwise kill the process.
 */
static void hold_signals(sigset_t *mask)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS};

    sigfillset(mask);
    for (size_t i = 0; i < sizeof faults / sizeof faults[0]; i++) {
        sigdelset(mask, faults[i]);
    }
}

static bool start_coroutine(thread *self)
{
    uint8_t *const pages =
        mmap(NULL, MAPPED_LEN, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);

    if (pages == MAP_FAILED) {
        return false;
    }
    if (mprotect(pages + GUARD_LEN, STACK_LEN, PROT_READ | PROT_WRITE) != 0 ||
        getcontext(&self->own) != 0) {
        munmap(pages, MAPPED_LEN);
        return false;
    }
    self->pages = pages;
    self->own.uc_stack = (stack_t){.ss_sp = pages + GUARD_LEN, .ss_size = STACK_LEN};
    hold_signals(&self->own.uc_sigmask);
    makecontext(&self->own, serve, 0);
    return true;
}

int with_enough_stack(const provider *owner, int (*work)(void *), void *arguments)
{
    thread *const self = this_thread();
    const uintptr_t here = (uintptr_t)__builtin_frame_address(0);

    if (self != NULL &&
        (self->work != NULL || (self->usual.low + NEEDED_LEN < here && here < self->usual.high))) {
        return work(arguments);
    }
    if (self == NULL || (self->pages == NULL && !start_coroutine(self))) {
        return passed(owner, GEZI_ERR_MEMORY);
    }
    self->work = work;
    self->arguments = arguments;
    const bool ran = swapcontext(&self->caller, &self->own) == 0;

    self->work = NULL;
    return ran ? self->result : fail(owner, "the stack could not be switched");
}

bool has_calling_threads(void)
{
    return calling_threads != 0;
}
