// The adapter runs the jury's program in its own process, since DMOJ's sandbox and Windows have no fork.
// It is both C and C++, and needs GCC or Clang.
#undef THEMIS
#undef CMS
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#ifdef __cplusplus
#define I2O_C extern "C"
#else
#define I2O_C
#endif
#ifdef _WIN32
#include <direct.h>
#include <io.h>
#include <process.h>
#define mkdir(path, mode) _mkdir(path)
#define I2O_NOWHERE "nul"
I2O_C __declspec(dllimport) int __stdcall MultiByteToWideChar(unsigned, unsigned long, const char *, int, wchar_t *, int);
#else
#include <unistd.h>
#define I2O_NOWHERE "/dev/null"
#endif
#if I2O_IS_SANDBOXED && defined(__GLIBC__)
#define I2O_HAS_NO_FILES 1
#include <stdio_ext.h>
#else
#define I2O_HAS_NO_FILES 0
#endif

enum { I2O_STDOUT, I2O_STDERR, I2O_SCORE, I2O_MULTIPLIER, I2O_MESSAGE, I2O_TEAM_MESSAGE, I2O_SINKS };
static const char *const i2o_sink_names[] = {"stdout", "stderr", "score.txt", "score_multiplier.txt", "judgemessage.txt", "teammessage.txt"};
static char i2o_home[4096];
static const char *i2o_input, *i2o_output, *i2o_answer;
static void i2o_fail(const char *why, const char *detail);

static char *i2o_join(const char *first, const char *second) {
    return strcat(strcpy((char *)malloc(strlen(first) + strlen(second) + 1), first), second);
}

static char *i2o_read_all(int file) {
    size_t size = 0;
    char *text = (char *)malloc(1 << 16);
    for (long count; file >= 0 && (count = read(file, text + size, (1 << 16) - 1)) > 0;)
        size += count, text = (char *)realloc(text, size + (1 << 16));
    text[size] = 0;
    return text;
}

static void i2o_read_from(const char *path) {
    int file = open(path, O_RDONLY);
    if (file < 0) i2o_fail("cannot open ", path);
    dup2(file, 0), close(file);
}

#if I2O_HAS_NO_FILES
// No file can be made here. So pipes take what the program writes, and fopen leads it to them and to the test.
static int i2o_pipes[I2O_SINKS][2];

static int i2o_sink(int sink) {
    int *ends = i2o_pipes[sink];
    if (!ends[1] && pipe(ends)) i2o_fail("cannot make a pipe", "");
    fcntl(ends[0], F_SETFL, O_NONBLOCK), fcntl(ends[1], F_SETFL, O_NONBLOCK), fcntl(ends[1], 1031 /* F_SETPIPE_SZ */, 1 << 20);
    return dup(ends[1]);
}

static char *i2o_written(int sink) {
    int *ends = i2o_pipes[sink];
    char *text = i2o_read_all(ends[1] ? ends[0] : -1);
    if (ends[1] && (long)strlen(text) > fcntl(ends[1], 1032 /* F_GETPIPE_SZ */) / 2) i2o_fail("too much was written to ", i2o_sink_names[sink]);
    return text;
}

#if I2O_OPENS_BY_NAME
static int i2o_is_among(const char *name, const char *const *names) {
    while (*names && strcasecmp(name, *names)) names++;
    return *names != 0;
}

static int i2o_open(const char *path, const char *mode) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    if (!strncmp(path, "/dev/fd/", 8)) return dup(atoi(name));
    for (int sink = I2O_SCORE; *mode != 'r' && sink < I2O_SINKS; sink++)
        if (!strcmp(name, i2o_sink_names[sink])) return i2o_sink(sink);
    if (*mode != 'r') return open(I2O_NOWHERE, O_WRONLY);
    if (i2o_from == I2O_THEMIS && path != i2o_input && i2o_is_among(name, i2o_input_names)) path = i2o_input;
    else if (i2o_from == I2O_THEMIS && i2o_is_among(name, i2o_output_names)) path = strncmp(path, "test/", 5) ? i2o_output : i2o_answer;
    return open(path, O_RDONLY);
}

I2O_C FILE *fopen(const char *path, const char *mode) {
    int file = i2o_open(path, mode);
    return file < 0 ? 0 : fdopen(file, *mode == 'r' ? "r" : "w");
}

I2O_C FILE *fopen64(const char *path, const char *mode) { return fopen(path, mode); }

I2O_C FILE *freopen(const char *path, const char *mode, FILE *stream) {
    int file = i2o_open(path, mode);
    if (file < 0) return 0;
    fflush(stream), __fpurge(stream), clearerr(stream), dup2(file, fileno(stream)), close(file);
    return stream;
}
#endif

static const char *i2o_feedback(void) { return "./"; }
static void i2o_clean_up(void) {}

static void i2o_name_folders(void) {
    int ends[2];
    if (pipe(ends) || write(ends[1], "test/\nwork/\n", 12) != 12) i2o_fail("cannot make a pipe", "");
    close(ends[1]), dup2(ends[0], 0);
}

// Only for a judge that turns out to have no sandbox.
static const char *i2o_keep(FILE *source, const char *name) {
    char *path = (char *)malloc(32);
    FILE *copy = tmpfile();
    if (!copy) i2o_fail("cannot keep ", name);
    for (int byte; source && (byte = getc(source)) != EOF;) putc(byte, copy);
    fflush(copy), sprintf(path, "/proc/self/fd/%d", fileno(copy));
    return path;
}
#else
static char *i2o_folder, *i2o_made[256];
static int i2o_made_count;

// A path in a folder of its own, which is removed at the end.
static char *i2o_path(const char *name) {
    for (int attempt = 0; !i2o_folder; attempt++) {
        const char *place = getenv("TMPDIR") ? getenv("TMPDIR") : getenv("TEMP") ? getenv("TEMP") : "/tmp";
        char own[64];
        sprintf(own, "/inp2out-%d-%ld-%d", (int)getpid(), (long)time(0), attempt);
        char *path = i2o_join(attempt < 50 ? place : getcwd(i2o_home, sizeof i2o_home) ? i2o_home : ".", own);
        if (!mkdir(path, 0700)) i2o_made[i2o_made_count++] = path, i2o_folder = i2o_join(path, "/");
        else if (attempt > 100) i2o_fail("cannot make ", path);
    }
    return i2o_made[i2o_made_count < 255 ? i2o_made_count++ : 255] = i2o_join(i2o_folder, name);
}

static void i2o_clean_up(void) {
    // Windows removes no file that is open.
    for (int file = 0; file < 64; file++) close(file);
    if (i2o_folder && chdir("/")) return;
    while (i2o_made_count--)
        if (remove(i2o_made[i2o_made_count])) rmdir(i2o_made[i2o_made_count]);
}

static int i2o_sink(int sink) { return open(i2o_path(i2o_sink_names[sink]), O_WRONLY | O_CREAT, 0600); }
static char *i2o_written(int sink) { return i2o_read_all(open(i2o_path(i2o_sink_names[sink]), O_RDONLY)); }
static const char *i2o_feedback(void) { return i2o_path(""); }

// A copy with LF and with no byte order mark. A missing file is an empty one.
static const char *i2o_keep(FILE *source, const char *name) {
    char *path = i2o_path(name), start[3];
    FILE *copy = fopen(path, "wb");
    if (!copy) i2o_fail("cannot write ", path);
    size_t count = source ? fread(start, 1, 3, source) : 0, at = count == 3 && !memcmp(start, "\xEF\xBB\xBF", 3) ? 3 : 0;
    for (int byte, last = 0; source && (byte = at < count ? (unsigned char)start[at++] : getc(source)) != EOF; last = byte)
        if (byte != '\n' || last != '\r') putc(byte == '\r' ? '\n' : byte, copy);
    if (fclose(copy)) i2o_fail("cannot write ", path);
    if (source && source != stdin) fclose(source);
    return path;
}

static void i2o_name_folders(void) {
    char *test = i2o_path("test/"), *work = i2o_path("work/"), *list = i2o_path("folders");
    mkdir(test, 0700), mkdir(work, 0700);
    for (const char *const *name = i2o_input_names; *name; name++)
        i2o_keep(fopen(i2o_input, "rb"), i2o_join("test/", *name)), i2o_keep(fopen(i2o_input, "rb"), i2o_join("work/", *name));
    for (const char *const *name = i2o_output_names; *name; name++)
        i2o_keep(fopen(i2o_answer, "rb"), i2o_join("test/", *name)), i2o_keep(fopen(i2o_output, "rb"), i2o_join("work/", *name));
    FILE *file = fopen(list, "wb");
    if (!file || fputs("../test/\n../work/\n", file) < 0 || fclose(file)) i2o_fail("cannot write ", list);
    i2o_read_from(list);
    if (!getcwd(i2o_home, sizeof i2o_home) || chdir(work)) i2o_fail("cannot enter ", work);
}
#endif
#undef mkdir

// Themis gives paths in UTF-8, which fopen on Windows cannot take.
static FILE *i2o_open_in(const char *folder, const char *name) {
#ifdef _WIN32
    static wchar_t path[1 << 15];
    MultiByteToWideChar(65001, 0, i2o_join(folder, name), -1, path, 1 << 15);
    return _wfopen(path, L"rb");
#else
    return fopen(i2o_join(folder, name), "rb");
#endif
}
