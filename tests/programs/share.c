/* Preloaded, this makes locks work as on a network share. SHARE is `smb`, `nfs` or `no-locks`. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int is(const char *kind) { return !strcmp(getenv("SHARE"), kind); }
static int refuse(int code) { return errno = code, -1; }

int fcntl(int file, int command, ...) {
    __builtin_va_list rest;
    __builtin_va_start(rest, command);
    void *value = __builtin_va_arg(rest, void *);
    __builtin_va_end(rest);
    int is_lock = command == F_SETLK || command == F_SETLKW || command == F_OFD_SETLK || command == F_OFD_SETLKW;
    return is_lock && is("no-locks") ? refuse(ENOLCK) : syscall(SYS_fcntl, file, command, value);
}

/* A share locks all the bytes of a file in its place. Another machine does not see a lock on a folder. */
int flock(int file, int how) {
    struct stat found;
    if (!is("no-locks") && !fstat(file, &found) && S_ISDIR(found.st_mode)) return 0;
    struct flock all = {.l_type = how & LOCK_UN ? F_UNLCK : how & LOCK_EX ? F_WRLCK : F_RDLCK};
    return fcntl(file, how & LOCK_NB ? F_OFD_SETLK : F_OFD_SETLKW, &all);
}

/* On SMB the lock of another handle forbids reading and writing. */
static int is_barred(int file, size_t count, short use) {
    struct flock range = {.l_type = use, .l_whence = SEEK_CUR, .l_len = count};
    return is("smb") && !syscall(SYS_fcntl, file, F_OFD_GETLK, &range) && range.l_type != F_UNLCK;
}

ssize_t read(int file, void *bytes, size_t count) {
    return is_barred(file, count, F_RDLCK) ? refuse(EACCES) : syscall(SYS_read, file, bytes, count);
}

ssize_t write(int file, const void *bytes, size_t count) {
    return is_barred(file, count, F_WRLCK) ? refuse(EACCES) : syscall(SYS_write, file, bytes, count);
}

/* A slow network gives two commands time to meet. */
int rename(const char *from, const char *to) {
    usleep(2000);
    return syscall(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, 0);
}
