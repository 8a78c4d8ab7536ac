/* The file of -o: whole or not at all, and never silently in place of something irreplaceable. */
#include "cli.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct {
    const char *name;
    char target[PATH_MAX];
    char temporary[PATH_MAX + 16]; /* empty if there is none */
    bool may_replace;
} pending;

__attribute__((destructor)) static void remove_temporary(void)
{
    if (pending.temporary[0] != '\0') {
        (void)unlink(pending.temporary);
    }
}

static void check(bool succeeded)
{
    if (!succeeded) {
        FAIL("%s: %s", pending.name, strerror(errno));
    }
}

static void write_all(int file, bytes contents)
{
    for (size_t done = 0; done < contents.len;) {
        const ssize_t written = write(file, contents.data + done, contents.len - done);

        check(written >= 0);
        done += (size_t)written;
    }
}

static bool is_same_file(const char *path, const struct stat *other)
{
    struct stat file;

    return stat(path, &file) == 0 && file.st_dev == other->st_dev && file.st_ino == other->st_ino;
}

bool is_standard_output(const char *path)
{
    struct stat output;

    return strcmp(path, "-") == 0 || (fstat(STDOUT_FILENO, &output) == 0 &&
                                      !S_ISCHR(output.st_mode) && is_same_file(path, &output));
}

/* A bare key has only its length to show, so one as long as the new file goes unnoticed. */
static bool holds_private_key(const char *path, size_t new_len)
{
    static const char in_utf16[] = "T\0E\0 \0K\0E\0Y\0-";
    const bytes file = read_file(path);
    const value found = decode_value(file);
    const size_t len = found.form == IN_HEX ? (found.digits + 1) / 2 : found.raw.len;
    algorithm alg;
    gezi_key key;

    for (size_t i = 0; len != 0 && file.len != new_len && algorithm_at(&alg, i); i++) {
        if (len == alg.seed_len || len == alg.sk_len) {
            return true;
        }
    }
    return memmem(file.data, file.len, "PRIVATE KEY-----", 16) != NULL ||
           memmem(file.data, file.len, in_utf16, sizeof in_utf16 - 1) != NULL ||
           decode_key(&key, file, GEZI_KEY_PUBLIC) == GEZI_ERR_FILE_IS_PRIVATE;
}

static void refuse_loss(const arguments *args, const struct stat *existing, size_t len,
                        bool is_private)
{
    if (is_private) {
        FAIL("%s exists; --force replaces it", pending.name);
    }
    for (size_t i = 0; i < args->count; i++) {
        if (is_same_file(strcmp(args->operands[i], "-") == 0 ? "/dev/stdin" : args->operands[i],
                         existing)) {
            FAIL("%s is also an input; --force replaces it", pending.name);
        }
    }
    if (holds_private_key(pending.name, len)) {
        FAIL("%s seems to hold a private key; --force replaces it", pending.name);
    }
    check(access(pending.name, W_OK) == 0);
}

static void write_aside(bytes contents, mode_t mode)
{
    char folder[PATH_MAX];

    memcpy(folder, pending.target, sizeof folder);
    (void)snprintf(pending.temporary, sizeof pending.temporary, "%s/.gezi-XXXXXX", dirname(folder));
    const int file = mkstemp(pending.temporary);

    if (file < 0) {
        pending.temporary[0] = '\0';
    }
    check(file >= 0);
    (void)fchmod(file, mode); /* which fails where there are no modes, as on FAT */
    write_all(file, contents);
    check(fsync(file) == 0 && close(file) == 0);
}

/* The open descriptor that a name such as /dev/fd/3 stands for, or -1. */
static int descriptor_of(const char *path)
{
    if (is_standard_output(path)) {
        return STDOUT_FILENO;
    }
    if (strcmp(path, "/dev/stderr") == 0) {
        return STDERR_FILENO;
    }
    return strncmp(path, "/dev/fd/", 8) == 0 && access(path, F_OK) == 0
               ? (int)strtol(path + 8, NULL, 10)
               : -1;
}

void check_output(const arguments *args, size_t len, bool is_private)
{
    const char *const path = args->option[OUTPUT];
    struct stat existing;
    const bool exists = stat(path, &existing) == 0;
    const int error = errno;
    char folder[PATH_MAX];

    pending.name = is_standard_output(path) ? "standard output" : path;
    pending.target[0] = '\0';
    if (descriptor_of(path) >= 0) {
        return;
    }
    if (path[0] == '\0' || path[strlen(path) - 1] == '/' || (exists && S_ISDIR(existing.st_mode))) {
        FAIL("%s: %s; -o must name a file", path, strerror(EISDIR));
    }
    if (!exists) {
        if (error != ENOENT || lstat(path, &existing) == 0) {
            FAIL("%s: %s", path, error != ENOENT ? strerror(error) : "the link points to nothing");
        }
        (void)snprintf(pending.target, sizeof pending.target, "%s", path);
    } else if (!S_ISREG(existing.st_mode)) {
        return;
    } else {
        if (args->option[FORCE] == NULL) {
            refuse_loss(args, &existing, len, is_private);
        }
        check(realpath(path, pending.target) != NULL); /* a link keeps pointing at the file */
    }
    memcpy(folder, pending.target, sizeof folder);
    check(access(dirname(folder), W_OK) == 0);
}

void write_output(const arguments *args, bytes contents, bool is_private)
{
    const char *const path = args->option[OUTPUT];
    struct stat existing;
    const bool exists = stat(path, &existing) == 0;
    const mode_t mask = umask(0);

    umask(mask);
    check_output(args, contents.len, is_private);
    if (descriptor_of(path) >= 0) {
        write_all(descriptor_of(path), contents);
    } else if (pending.target[0] == '\0') {
        const int device = open(path, O_WRONLY);

        check(device >= 0);
        write_all(device, contents);
        check(close(device) == 0);
    } else {
        pending.may_replace = exists || args->option[FORCE] != NULL;
        write_aside(contents, is_private ? 0600 : exists ? existing.st_mode & 0777 : 0666 & ~mask);
    }
}

void commit_output(void)
{
    if (pending.temporary[0] == '\0') {
        return;
    }
    if (renameat2(AT_FDCWD, pending.temporary, AT_FDCWD, pending.target,
                  pending.may_replace ? 0 : RENAME_NOREPLACE) == 0) {
        pending.temporary[0] = '\0';
    } else {
        /* NFS lacks that flag, and a link refuses an existing file too. */
        check(errno == EINVAL && link(pending.temporary, pending.target) == 0);
    }
}
