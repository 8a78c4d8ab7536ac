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

static bool holds_private_key(const char *path)
{
    const bytes file = read_file(path);
    const bytes buffer = allocate(file.len);
    gezi_key key;

    return memmem(file.data, file.len, "PRIVATE KEY-----", 16) != NULL ||
           gezi_key_decode(&key, buffer.data, buffer.len, file.data, file.len, GEZI_KEY_PUBLIC) ==
               GEZI_ERR_FILE_IS_PRIVATE;
}

static void refuse_loss(const arguments *args, const struct stat *existing, bool is_private)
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
    if (holds_private_key(pending.name)) {
        FAIL("%s holds a private key; --force replaces it", pending.name);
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

void check_output(const arguments *args, bool is_private)
{
    const char *const path = args->option[OUTPUT];
    struct stat existing;

    pending.name = path;
    if (is_standard_output(path)) {
        pending.name = "standard output";
    } else if (stat(path, &existing) != 0) {
        char folder[PATH_MAX];

        check(errno == ENOENT && path[0] != '\0');
        (void)snprintf(folder, sizeof folder, "%s", path);
        check(access(dirname(folder), W_OK) == 0);
    } else if (S_ISDIR(existing.st_mode)) {
        FAIL("%s: %s", path, strerror(EISDIR));
    } else if (S_ISREG(existing.st_mode) && args->option[FORCE] == NULL) {
        refuse_loss(args, &existing, is_private);
    }
}

void write_output(const arguments *args, bytes contents, bool is_private)
{
    const char *const path = args->option[OUTPUT];
    struct stat existing;
    const bool exists = stat(path, &existing) == 0;
    const mode_t mask = umask(0);

    umask(mask);
    check_output(args, is_private);
    if (is_standard_output(path)) {
        write_all(STDOUT_FILENO, contents);
        return;
    }
    if (exists && !S_ISREG(existing.st_mode)) {
        const int file = open(path, O_WRONLY);

        check(file >= 0);
        write_all(file, contents);
        check(close(file) == 0);
        return;
    }
    if (exists) {
        check(realpath(path, pending.target) != NULL); /* a link keeps pointing at the file */
    } else {
        (void)snprintf(pending.target, sizeof pending.target, "%s", path);
    }
    pending.may_replace = exists || args->option[FORCE] != NULL;
    const mode_t public_mode = exists ? existing.st_mode & 0777 : 0666 & ~mask;

    write_aside(contents, is_private ? 0600 : public_mode);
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
