/* Tells inp2out of each file that the program asks for. `os/observer.rs` is the other side.

   It patches the program's import table, through which the static C++ library calls the system too.
   It calls no function of the C library that a program may have its own version of, such as `read`. */
#define WIN32_LEAN_AND_MEAN
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <windows.h>

#define LONGEST 1024

typedef INT_PTR Word;

typedef struct {
    /* Open while inp2out waits for the file that the program is about to open. Otherwise 0. */
    HANDLE pipe;
    char text[6 * LONGEST + 4];
    WCHAR wide[LONGEST];
} Reply;

static WCHAR address[LONGEST];
static HANDLE(WINAPI *create_file)(LPCWSTR, DWORD, DWORD, void *, DWORD, DWORD, HANDLE);

static HANDLE call_up(void) {
    for (;;) {
        HANDLE pipe = create_file(address, GENERIC_READ | GENERIC_WRITE, 0, 0, OPEN_EXISTING, 0, 0);
        if (pipe != INVALID_HANDLE_VALUE) return pipe;
        if (GetLastError() != ERROR_PIPE_BUSY) return 0;
        Sleep(1);
    }
}

/* Returns the path to use, in the same kind of characters. */
static Word ask(char verb, Word name, int is_wide, Reply *reply) {
    char *text = reply->text;
    WCHAR *wide = reply->wide;
    DWORD length = 1, count;
    reply->pipe = 0;
    if (!name || GetCurrentDirectoryW(LONGEST, wide) >= LONGEST) return name;
    text[0] = verb;
    length += WideCharToMultiByte(CP_UTF8, 0, wide, -1, text + length, 3 * LONGEST, 0, 0);
    if (!is_wide && !MultiByteToWideChar(CP_ACP, 0, (char *)name, -1, wide, LONGEST)) return name;
    count = WideCharToMultiByte(CP_UTF8, 0, is_wide ? (WCHAR *)name : wide, -1, text + length, 3 * LONGEST, 0, 0);
    HANDLE pipe = count > 1 ? call_up() : 0;
    if (!pipe) return name;

    BOOL is_sent = WriteFile(pipe, text, length + count, &count, 0);
    for (length = 0; is_sent && (length == 0 || text[length - 1]); length += count) {
        is_sent = ReadFile(pipe, text + length, sizeof reply->text - length, &count, 0) && count;
    }
    if (is_sent && text[0] == '1') reply->pipe = pipe;
    else CloseHandle(pipe);
    if (!is_sent || !text[1]) return name;
    /* A path that cannot be told must not lead back to the user's file. */
    if (!MultiByteToWideChar(CP_UTF8, 0, text + 1, -1, wide, LONGEST)) wide[0] = 0;
    if (is_wide) return (Word)wide;
    WideCharToMultiByte(CP_ACP, 0, wide, -1, text, sizeof reply->text, 0, 0);
    return (Word)text;
}

/* Lets inp2out copy the handle, if it has asked to. It hangs up once it has done so. */
static void share(Reply *reply, Word handle) {
    long long number = handle;
    DWORD error = GetLastError(), count;
    if (handle != -1 && WriteFile(reply->pipe, &number, sizeof number, &count, 0)) {
        ReadFile(reply->pipe, &number, 1, &count, 0);
    }
    CloseHandle(reply->pipe);
    SetLastError(error);
}

static char verb_of_mode(Word mode, int is_wide) {
    char verb = 'w';
    for (int index = 0; mode; index++) {
        int letter = is_wide ? ((WCHAR *)mode)[index] : ((char *)mode)[index];
        if (!letter || letter == ',') break;
        if (letter == 'r') verb = 'r';
        if (letter == '+' && verb == 'r') verb = 'u';
        if (letter == 'x') verb = 'x';
    }
    return verb;
}

static char verb_of_flags(int flags) {
    if (flags & _O_CREAT) return flags & _O_EXCL ? 'x' : flags & (_O_WRONLY | _O_TRUNC | _O_APPEND) ? 'w' : 'c';
    return flags & _O_WRONLY ? 'o' : flags & _O_RDWR ? 'u' : 'r';
}

static char verb_of_creation(DWORD use, DWORD creation) {
    int writes = use & (GENERIC_WRITE | GENERIC_ALL | FILE_WRITE_DATA | FILE_APPEND_DATA);
    int reads = use & (GENERIC_READ | GENERIC_ALL | FILE_READ_DATA);
    if (creation == OPEN_EXISTING) return reads ? (writes ? 'u' : 'r') : writes ? 'o' : 'p';
    if (creation == OPEN_ALWAYS) return reads ? 'c' : 'w';
    return creation == CREATE_NEW ? 'x' : creation == CREATE_ALWAYS ? 'w' : 'o';
}

/* A function with `_s` in its name leaves its result where its first argument points. */
enum { STREAM, STREAM_S, DESCRIPTOR, DESCRIPTOR_S, CREATION, CREATE, PROBE, SEARCH, REMOVE, MOVE };

/* Puts the paths to use among the arguments. */
static void before(int kind, int is_wide, Word *words, Reply *replies) {
    char verb = kind == CREATE ? 'w' : kind == REMOVE ? 'd' : kind == MOVE ? 'm' : kind == SEARCH ? 's' : 'p';
    if (kind == STREAM_S || kind == DESCRIPTOR_S) words++;
    if (kind == STREAM || kind == STREAM_S) verb = verb_of_mode(words[1], is_wide);
    if (kind == DESCRIPTOR || kind == DESCRIPTOR_S) verb = verb_of_flags(words[1]);
    if (kind == CREATION) verb = verb_of_creation(words[1], words[4]);
    words[0] = ask(verb, words[0], is_wide, replies);
    if (kind == MOVE) words[1] = ask('t', words[1], is_wide, replies + 1);
}

static Word after(int kind, Word *words, Reply *reply, Word result) {
    if (!reply->pipe) return result;
    int file = kind == DESCRIPTOR ? result : -1;
    if (kind == STREAM && result) file = _fileno((FILE *)result);
    if (kind == STREAM_S && !(int)result) file = _fileno(*(FILE **)words[0]);
    if (kind == DESCRIPTOR_S && !(int)result) file = *(int *)words[0];
    share(reply, kind == CREATION ? result : file < 0 ? -1 : _get_osfhandle(file));
    return result;
}

#define PARAMETERS_1 Word a
#define PARAMETERS_2 PARAMETERS_1, Word b
#define PARAMETERS_3 PARAMETERS_2, Word c
#define PARAMETERS_5 PARAMETERS_3, Word d, Word e
#define PARAMETERS_7 PARAMETERS_5, Word f, Word g
#define WORDS_1 a
#define WORDS_2 a, b
#define WORDS_3 a, b, c
#define WORDS_5 a, b, c, d, e
#define WORDS_7 a, b, c, d, e, f, g
#define PASSED_1 words[0]
#define PASSED_2 PASSED_1, words[1]
#define PASSED_3 PASSED_2, words[2]
#define PASSED_5 PASSED_3, words[3], words[4]
#define PASSED_7 PASSED_5, words[5], words[6]

/* The caller of a C function removes the arguments, so such a function may be given more than it takes. */
#define IN_LIBRARY(each, name, kind) each(_##name, kind, 0, __cdecl, 5) each(_w##name, kind, 1, __cdecl, 5)
#define STANDARD(each, name, kind) each(name, kind, 0, __cdecl, 5) each(_w##name, kind, 1, __cdecl, 5)
#define IN_SYSTEM(each, name, kind, count) each(name##A, kind, 0, WINAPI, count) each(name##W, kind, 1, WINAPI, count)
#define FUNCTIONS(each) \
    STANDARD(each, fopen, STREAM) STANDARD(each, freopen, STREAM) IN_LIBRARY(each, fsopen, STREAM) \
    STANDARD(each, fopen_s, STREAM_S) STANDARD(each, freopen_s, STREAM_S) \
    IN_LIBRARY(each, open, DESCRIPTOR) IN_LIBRARY(each, sopen, DESCRIPTOR) IN_LIBRARY(each, sopen_s, DESCRIPTOR_S) \
    IN_LIBRARY(each, creat, CREATE) IN_LIBRARY(each, access, PROBE) IN_LIBRARY(each, access_s, PROBE) \
    IN_LIBRARY(each, stat, PROBE) IN_LIBRARY(each, stati64, PROBE) IN_LIBRARY(each, stat64, PROBE) \
    IN_LIBRARY(each, stat32, PROBE) IN_LIBRARY(each, stat32i64, PROBE) IN_LIBRARY(each, stat64i32, PROBE) \
    IN_LIBRARY(each, findfirst, SEARCH) IN_LIBRARY(each, findfirsti64, SEARCH) IN_LIBRARY(each, findfirst64, SEARCH) \
    IN_LIBRARY(each, findfirst32, SEARCH) IN_LIBRARY(each, findfirst64i32, SEARCH) \
    STANDARD(each, remove, REMOVE) IN_LIBRARY(each, unlink, REMOVE) STANDARD(each, rename, MOVE) \
    IN_SYSTEM(each, CreateFile, CREATION, 7) IN_SYSTEM(each, FindFirstFile, SEARCH, 2) \
    IN_SYSTEM(each, GetFileAttributes, PROBE, 1) IN_SYSTEM(each, GetFileAttributesEx, PROBE, 3) \
    IN_SYSTEM(each, DeleteFile, REMOVE, 1) IN_SYSTEM(each, MoveFile, MOVE, 2) IN_SYSTEM(each, MoveFileEx, MOVE, 3)

#define DEFINE(name, kind, is_wide, convention, count) \
    static Word(convention *real_##name)(PARAMETERS_##count); \
    static Word convention our_##name(PARAMETERS_##count) { \
        Word words[7] = {WORDS_##count}; \
        Reply replies[2]; \
        before(kind, is_wide, words, replies); \
        return after(kind, words, replies, real_##name(PASSED_##count)); \
    }
FUNCTIONS(DEFINE)

#define LIST(name, kind, is_wide, convention, count) {#name, (void **)&real_##name, (void *)our_##name},
static const struct { const char *name; void **real, *ours; } hooks[] = {FUNCTIONS(LIST)};

static void patch(const char *name, void **entry) {
    for (unsigned index = 0; index < sizeof hooks / sizeof *hooks; index++) {
        const char *left = name, *right = hooks[index].name;
        DWORD rights;
        while (*left && *left == *right) left++, right++;
        if (*left != *right || !VirtualProtect(entry, sizeof *entry, PAGE_EXECUTE_READWRITE, &rights)) continue;
        *hooks[index].real = *entry;
        *entry = hooks[index].ours;
        VirtualProtect(entry, sizeof *entry, rights, &rights);
    }
}

/* A global stream may open its file before `main`. */
__attribute__((constructor(101))) static void begin(void) {
    DWORD length = GetEnvironmentVariableW(L"INP2OUT_OBSERVER", address, LONGEST);
    if (length == 0 || length >= LONGEST) return;
    create_file = (void *)GetProcAddress(GetModuleHandleA("kernel32.dll"), "CreateFileW");
    char *base = (char *)GetModuleHandleA(0);
    IMAGE_NT_HEADERS *headers = (void *)(base + ((IMAGE_DOS_HEADER *)base)->e_lfanew);
    DWORD imports = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    for (IMAGE_IMPORT_DESCRIPTOR *library = (void *)(base + imports); library->Name; library++) {
        if (!library->OriginalFirstThunk) return;
        Word *names = (void *)(base + library->OriginalFirstThunk);
        void **entries = (void *)(base + library->FirstThunk);
        for (; *names; names++, entries++) {
            /* A negative number stands for a function that has no name. */
            if (*names > 0) patch((char *)((IMAGE_IMPORT_BY_NAME *)(base + *names))->Name, entries);
        }
    }
    Reply reply;
    ask('h', (Word)".", 0, &reply);
}
