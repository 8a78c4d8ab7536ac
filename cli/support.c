/* Errors, time, memory and input. */
#include "cli.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>

void report(const char *format, ...)
{
    char line[8192];
    va_list values;

    va_start(values, format);
    (void)vsnprintf(line, sizeof line, format, values);
    va_end(values);
    /* A file's name must not break the line or steer the terminal. */
    for (char *c = line; *c != '\0'; c++) {
        if (iscntrl((unsigned char)*c)) {
            *c = '?';
        }
    }
    (void)fprintf(stderr, "gezi: %s\n", line);
}

void require(gezi_status status, const char *subject)
{
    if (status != GEZI_OK) {
        FAIL("%s: %s", subject, gezi_status_message(status));
    }
}

double now_ns(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static struct block {
    struct block *older;
    bytes contents;
    size_t mapped_len; /* 0 if the contents follow this header */
} *newest;

__attribute__((destructor)) static void release_blocks(void)
{
    while (newest != NULL) {
        struct block *const block = newest;

        newest = block->older;
        gezi_wipe(block->contents.data, block->contents.len);
        if (block->mapped_len != 0) {
            (void)munmap(block->contents.data, block->mapped_len);
        }
        free(block);
    }
}

bytes allocate(size_t len)
{
    struct block *const block = calloc(1, sizeof *block + len);

    if (block == NULL) {
        FAIL("out of memory");
    }
    *block = (struct block){newest, {(uint8_t *)(block + 1), len}, 0};
    newest = block;
    return block->contents;
}

/* Unlike realloc, mremap moves the pages themselves, and so leaves no copy of them. */
static bool enlarge(struct block *block)
{
    const size_t len = block->mapped_len + block->mapped_len / 2 + (1 << 16);
    void *const pages =
        block->mapped_len == 0
            ? mmap(NULL, len, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
            : mremap(block->contents.data, block->mapped_len, len, MREMAP_MAYMOVE);

    if (pages != MAP_FAILED) {
        block->contents.data = pages;
        block->mapped_len = len;
    }
    return pages != MAP_FAILED;
}

const char *input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

/* A pipe that was read under any name would now look like an empty file. */
static bool is_used_up(FILE *file)
{
    static struct stat pipes[4];
    static size_t count;
    struct stat facts;

    if (fstat(fileno(file), &facts) != 0 || !(S_ISFIFO(facts.st_mode) || S_ISSOCK(facts.st_mode))) {
        return feof(file);
    }
    for (size_t i = 0; i < count && i < COUNT(pipes); i++) {
        if (pipes[i].st_dev == facts.st_dev && pipes[i].st_ino == facts.st_ino) {
            return true;
        }
    }
    pipes[count++ % COUNT(pipes)] = facts;
    return feof(file);
}

FILE *open_input(const char *path)
{
    FILE *const file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");

    if (file == NULL) {
        report("%s: %s", path, strerror(errno));
    } else if (is_used_up(file)) {
        FAIL("%s can serve for only one file", input_name(path));
    } else {
        (void)setvbuf(file, NULL, _IONBF, 0); /* a buffer would keep a copy of a key */
    }
    return file;
}

bool close_input(FILE *file, const char *path)
{
    const bool failed = ferror(file);

    if (failed) {
        report("%s: %s", input_name(path), strerror(errno));
    }
    if (strcmp(path, "-") != 0) {
        (void)fclose(file);
    }
    return !failed;
}

bytes read_file(const char *path)
{
    bytes contents = allocate(GEZI_KEY_FILE_LIMIT + 1);
    FILE *const file = open_input(path);

    if (file == NULL) {
        exit(EXIT_BAD_INPUT);
    }
    contents.len = fread(contents.data, 1, contents.len, file);
    if (!close_input(file, path)) {
        exit(EXIT_BAD_INPUT);
    }
    return contents; /* NOLINT(clang-analyzer-unix.Stream): close_input has closed it */
}

bytes read_whole_file(const char *path)
{
    FILE *const file = open_input(path);

    if (file == NULL) {
        exit(EXIT_BAD_INPUT);
    }
    (void)allocate(0);
    struct block *const block = newest;
    bytes *const contents = &block->contents;

    while (!feof(file) && !ferror(file)) {
        if (!enlarge(block)) {
            FAIL("%s: too large to hold in memory; Ed25519 can stream it with --prehash SHA-512, "
                 "but SM2 encryption cannot",
                 input_name(path));
        }
        contents->len +=
            fread(contents->data + contents->len, 1, block->mapped_len - contents->len, file);
    }
    if (!close_input(file, path)) {
        exit(EXIT_BAD_INPUT);
    }
    return *contents; /* NOLINT(clang-analyzer-unix.Stream): close_input has closed it */
}
