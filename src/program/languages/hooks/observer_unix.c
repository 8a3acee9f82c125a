/* Tells inp2out of each file that the program asks for. `os/observer.rs` is the other side.

   Each function here is weak, so a function of the program's own with the same name wins. For the same reason the
   socket is used through `syscall`: many programs have their own `read` or `connect`. */
#define _GNU_SOURCE
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#define WEAK __attribute__((weak))
#define LONGEST 4096
#define PATIENTLY(call) ({ long result; do result = (call); while (result < 0 && errno == EINTR); result; })

typedef struct {
    /* Open while inp2out waits for the file that the program is about to open. Otherwise -1. */
    int socket;
    char text[2 * LONGEST + 4];
} Reply;

static struct sockaddr_un address;

/* Returns the path to use. */
static const char *ask(char verb, const char *name, Reply *reply) {
    char *text = reply->text;
    int error = errno;
    long length, count;
    reply->socket = -1;
    if (!address.sun_path[0] || !name || !*name || strlen(name) >= LONGEST) return name;
    text[0] = verb;
    if (!getcwd(text + 1, LONGEST)) text[1] = 0;
    length = strlen(text) + 1;
    strcpy(text + length, name);
    length += strlen(name) + 1;

    int channel = syscall(SYS_socket, AF_UNIX, SOCK_STREAM, 0);
    int is_sent = PATIENTLY(syscall(SYS_connect, channel, &address, sizeof address)) == 0;
    for (long done = 0; is_sent && done < length; done += count) {
        count = PATIENTLY(syscall(SYS_write, channel, text + done, length - done));
        is_sent = count > 0;
    }
    for (length = 0; is_sent && (length == 0 || text[length - 1]); length += count) {
        count = PATIENTLY(syscall(SYS_read, channel, text + length, sizeof reply->text - length));
        is_sent = count > 0;
    }
    if (is_sent && text[0] == '1') reply->socket = channel;
    else syscall(SYS_close, channel);
    errno = error;
    return is_sent && text[1] ? text + 1 : name;
}

/* Gives inp2out a copy of the descriptor, if it has asked for one. Returns `file`. */
static int share(Reply *reply, int file) {
    if (reply->socket < 0) return file;
    int error = errno;
    union { struct cmsghdr header; char room[64]; } attached = {{0}};
    struct iovec byte = {reply->text, 1};
    struct msghdr message = {.msg_iov = &byte, .msg_iovlen = 1, .msg_control = &attached};
    message.msg_controllen = CMSG_SPACE(sizeof file);
    attached.header.cmsg_level = SOL_SOCKET;
    attached.header.cmsg_type = SCM_RIGHTS;
    attached.header.cmsg_len = CMSG_LEN(sizeof file);
    memcpy(CMSG_DATA(&attached.header), &file, sizeof file);
    if (file >= 0) PATIENTLY(syscall(SYS_sendmsg, reply->socket, &message, 0));
    syscall(SYS_close, reply->socket);
    errno = error;
    return file;
}

/* A global stream may open its file before `main`. */
__attribute__((constructor(101))) static void begin(void) {
    const char *path = getenv("INP2OUT_OBSERVER");
    Reply reply;
    if (!path || strlen(path) >= sizeof address.sun_path) return;
    address.sun_family = AF_UNIX;
    strcpy(address.sun_path, path);
    ask('h', ".", &reply);
}

static char verb_of_flags(int flags) {
    int use = flags & O_ACCMODE;
    if (flags & O_CREAT) return flags & O_EXCL ? 'x' : use == O_WRONLY || flags & (O_TRUNC | O_APPEND) ? 'w' : 'c';
    return use == O_RDONLY ? 'r' : use == O_RDWR ? 'u' : 'o';
}

static char verb_of_mode(const char *mode) {
    if (*mode == 'r') return strchr(mode, '+') ? 'u' : 'r';
    return strchr(mode, 'x') ? 'x' : 'w';
}

static FILE *share_stream(Reply *reply, FILE *stream) {
    share(reply, stream ? fileno(stream) : -1);
    return stream;
}

#ifdef INP2OUT_STATIC
/* The linker sends the calls here. `flush.h` may have its own wrapper of `freopen`, which then calls this one. */
#define OURS(name) __wrap_##name
#define REAL(name) ({ extern __typeof__(name) __real_##name; __real_##name; })
FILE *inp2out_freopen(const char *, const char *, FILE *) __attribute__((alias("__wrap_freopen")));
#else
#define OURS(name) name
#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))
#ifdef __ELF__
/* A static link has no such symbol, and must fail: `dlsym` would find nothing there. */
extern char _DYNAMIC[];
__attribute__((used)) static char *const dynamic = _DYNAMIC;
#endif
#endif

#define STREAMS(fopen, freopen) \
    WEAK FILE *OURS(fopen)(const char *name, const char *mode) { \
        Reply reply; \
        return share_stream(&reply, REAL(fopen)(ask(verb_of_mode(mode), name, &reply), mode)); \
    } \
    WEAK FILE *OURS(freopen)(const char *name, const char *mode, FILE *stream) { \
        Reply reply; \
        return share_stream(&reply, REAL(freopen)(ask(verb_of_mode(mode), name, &reply), mode, stream)); \
    }

static int open_file(const char *name, int flags, int mode) {
    Reply reply;
    return share(&reply, openat(AT_FDCWD, ask(verb_of_flags(flags), name, &reply), flags, mode));
}

#define DESCRIPTORS(open, creat, more) \
    WEAK int open(const char *name, int flags, ...) { \
        va_list rest; \
        va_start(rest, flags); \
        int mode = va_arg(rest, int); \
        va_end(rest); \
        return open_file(name, flags | more, mode); \
    } \
    WEAK int creat(const char *name, mode_t mode) { return open_file(name, O_WRONLY | O_CREAT | O_TRUNC | more, mode); }

#define STATUS(function, type, fstatat, flags) \
    WEAK int function(const char *name, struct type *found) { \
        Reply reply; \
        return fstatat(AT_FDCWD, ask('p', name, &reply), found, flags); \
    }

/* Before glibc 2.33, the headers turn `stat` into these calls. */
#define OLD_STATUS(function, type, fxstatat, flags) \
    WEAK int function(int version, const char *name, struct type *found) { \
        Reply reply; \
        return fxstatat(version, AT_FDCWD, ask('p', name, &reply), found, flags); \
    }

STREAMS(fopen, freopen)
DESCRIPTORS(open, creat, 0)
STATUS(stat, stat, fstatat, 0)
STATUS(lstat, stat, fstatat, AT_SYMLINK_NOFOLLOW)
#ifdef __GLIBC__
STREAMS(fopen64, freopen64)
DESCRIPTORS(open64, creat64, O_LARGEFILE)
STATUS(stat64, stat64, fstatat64, 0)
STATUS(lstat64, stat64, fstatat64, AT_SYMLINK_NOFOLLOW)
#if !__GLIBC_PREREQ(2, 33)
OLD_STATUS(__xstat, stat, __fxstatat, 0)
OLD_STATUS(__lxstat, stat, __fxstatat, AT_SYMLINK_NOFOLLOW)
OLD_STATUS(__xstat64, stat64, __fxstatat64, 0)
OLD_STATUS(__lxstat64, stat64, __fxstatat64, AT_SYMLINK_NOFOLLOW)
#endif
#endif

WEAK int access(const char *name, int mode) {
    Reply reply;
    return faccessat(AT_FDCWD, ask('p', name, &reply), mode, 0);
}

WEAK DIR *opendir(const char *name) {
    int folder = open_file(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0);
    return folder < 0 ? 0 : fdopendir(folder);
}

WEAK int unlink(const char *name) {
    Reply reply;
    return unlinkat(AT_FDCWD, ask('d', name, &reply), 0);
}

WEAK int remove(const char *name) {
    Reply reply;
    const char *path = ask('d', name, &reply);
    if (unlinkat(AT_FDCWD, path, 0) == 0) return 0;
    return errno == EISDIR || errno == EPERM ? unlinkat(AT_FDCWD, path, AT_REMOVEDIR) : -1;
}

WEAK int rename(const char *old, const char *new) {
    Reply from, to;
    old = ask('m', old, &from);
    new = ask('t', new, &to);
    if (renameat(AT_FDCWD, old, AT_FDCWD, new) == 0) return 0;
    if (errno != EXDEV) return -1;
    /* The two names may have been on one disk, though the files in their place are not. */
    char block[LONGEST];
    int source = openat(AT_FDCWD, old, O_RDONLY);
    int copy = source < 0 ? -1 : openat(AT_FDCWD, new, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    long count = -1;
    while (copy >= 0 && (count = syscall(SYS_read, source, block, sizeof block)) > 0) {
        if (syscall(SYS_write, copy, block, count) != count) break;
    }
    syscall(SYS_close, source);
    syscall(SYS_close, copy);
    return count == 0 ? unlinkat(AT_FDCWD, old, 0) : -1;
}
