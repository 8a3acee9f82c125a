/* Makes `%I64d` and `%I32d` mean what they mean on Windows, in a format that is only known at run time.
   It includes no <stdio.h>, which renames some of these functions. */
#define _GNU_SOURCE
#include <stdarg.h>
#include <stddef.h>

#ifdef __APPLE__
/* Apple's linker has no --wrap, but lets a program hide a function of the library. */
#include <dlfcn.h>
#define OURS(name) __attribute__((weak)) name
#define THEIRS(name, ...) \
    static int (*theirs)(__VA_ARGS__); \
    if (!theirs) theirs = (int (*)(__VA_ARGS__))dlsym(RTLD_NEXT, #name)
#else
#define OURS(name) __wrap_##name
#define THEIRS(name, ...) \
    extern int __real_##name(__VA_ARGS__); \
    int (*theirs)(__VA_ARGS__) = __real_##name
#endif

#define IS_IN(set, character) ((character) > 0 && (character) < 128 && __builtin_strchr(set, character))

/* A copy is never longer than its format, and one with no `I` needs none. Inlining only slows the build. */
#define TRANSLATE(Char) \
    static __attribute__((noinline)) size_t room_##Char(const Char *format) { \
        size_t length = 0, has_i = 0; \
        while (format && format[length]) has_i |= format[length++] == 'I'; \
        return has_i ? length + 1 : 1; \
    } \
    static __attribute__((noinline)) const Char *translate_##Char(const Char *from, Char *copy, size_t room) { \
        if (room == 1) return from; \
        Char *to = copy; \
        while (*from) { \
            if ((*to++ = *from++) != '%') continue; \
            while (IS_IN("-+ #'.*$0123456789", *from)) *to++ = *from++; \
            int is_64 = from[0] == 'I' && from[1] == '6' && from[2] == '4'; \
            int is_32 = from[0] == 'I' && from[1] == '3' && from[2] == '2'; \
            if ((is_64 || is_32) && IS_IN("diouxXn", from[3])) { \
                if (is_64) *to++ = 'l', *to++ = 'l'; \
                from += 3; \
            } else if (*from == '[') { \
                *to++ = *from++; \
                if (*from == '^') *to++ = *from++; \
                if (*from == ']') *to++ = *from++; \
                while (*from && *from != ']') *to++ = *from++; \
            } \
            if (*from) *to++ = *from++; \
        } \
        *to = 0; \
        return copy; \
    }
TRANSLATE(char)
TRANSLATE(wchar_t)

#define LIST(...) __VA_ARGS__

#define BODY(Char, real, types, passed) \
    THEIRS(real, LIST types const Char *, va_list); \
    size_t room = room_##Char(format); \
    Char copy[room]; \
    int result = theirs(LIST passed translate_##Char(format, copy, room), list)

/* Both functions have `taken` before the format, and give `passed`, of `types`, to `real`. */
#define WRAP(name, with_list, Char, taken, real, types, passed) \
    int OURS(with_list)(LIST taken const Char *format, va_list list) { \
        BODY(Char, real, types, passed); \
        return result; \
    } \
    int OURS(name)(LIST taken const Char *format, ...) { \
        va_list list; \
        va_start(list, format); \
        BODY(Char, real, types, passed); \
        va_end(list); \
        return result; \
    }

/* The linker is told to wrap the first two names of each line. `to` and `from` are files or strings. */
WRAP(printf, vprintf, char, (), vprintf, (), ())
WRAP(fprintf, vfprintf, char, (void *to,), vfprintf, (void *,), (to,))
WRAP(sprintf, vsprintf, char, (char *to,), vsprintf, (char *,), (to,))
WRAP(snprintf, vsnprintf, char, (char *to, size_t n,), vsnprintf, (char *, size_t,), (to, n,))
WRAP(asprintf, vasprintf, char, (char **to,), vasprintf, (char **,), (to,))
WRAP(wprintf, vwprintf, wchar_t, (), vwprintf, (), ())
WRAP(fwprintf, vfwprintf, wchar_t, (void *to,), vfwprintf, (void *,), (to,))
WRAP(swprintf, vswprintf, wchar_t, (void *to, size_t n,), vswprintf, (void *, size_t,), (to, n,))
WRAP(scanf, vscanf, char, (), vscanf, (), ())
WRAP(fscanf, vfscanf, char, (void *from,), vfscanf, (void *,), (from,))
WRAP(sscanf, vsscanf, char, (void *from,), vsscanf, (void *,), (from,))
WRAP(wscanf, vwscanf, wchar_t, (), vwscanf, (), ())
WRAP(fwscanf, vfwscanf, wchar_t, (void *from,), vfwscanf, (void *,), (from,))
WRAP(swscanf, vswscanf, wchar_t, (void *from,), vswscanf, (void *,), (from,))
WRAP(__isoc99_scanf, __isoc99_vscanf, char, (), vscanf, (), ())
WRAP(__isoc99_fscanf, __isoc99_vfscanf, char, (void *from,), vfscanf, (void *,), (from,))
WRAP(__isoc99_sscanf, __isoc99_vsscanf, char, (void *from,), vsscanf, (void *,), (from,))
WRAP(__isoc99_wscanf, __isoc99_vwscanf, wchar_t, (), vwscanf, (), ())
WRAP(__isoc99_fwscanf, __isoc99_vfwscanf, wchar_t, (void *from,), vfwscanf, (void *,), (from,))
WRAP(__isoc99_swscanf, __isoc99_vswscanf, wchar_t, (void *from,), vswscanf, (void *,), (from,))
WRAP(__isoc23_scanf, __isoc23_vscanf, char, (), vscanf, (), ())
WRAP(__isoc23_fscanf, __isoc23_vfscanf, char, (void *from,), vfscanf, (void *,), (from,))
WRAP(__isoc23_sscanf, __isoc23_vsscanf, char, (void *from,), vsscanf, (void *,), (from,))
WRAP(__isoc23_wscanf, __isoc23_vwscanf, wchar_t, (), vwscanf, (), ())
WRAP(__isoc23_fwscanf, __isoc23_vfwscanf, wchar_t, (void *from,), vfwscanf, (void *,), (from,))
WRAP(__isoc23_swscanf, __isoc23_vswscanf, wchar_t, (void *from,), vswscanf, (void *,), (from,))
WRAP(__printf_chk, __vprintf_chk, char, (int flag,), vprintf, (), ())
WRAP(__fprintf_chk, __vfprintf_chk, char, (void *to, int flag,), vfprintf, (void *,), (to,))
WRAP(__sprintf_chk, __vsprintf_chk, char, (char *to, int flag, size_t size,), vsprintf, (char *,), (to,))
WRAP(__snprintf_chk, __vsnprintf_chk, char, (char *to, size_t n, int flag, size_t size,), vsnprintf, (char *, size_t,), (to, n,))
WRAP(__asprintf_chk, __vasprintf_chk, char, (char **to, int flag,), vasprintf, (char **,), (to,))
WRAP(__wprintf_chk, __vwprintf_chk, wchar_t, (int flag,), vwprintf, (), ())
WRAP(__fwprintf_chk, __vfwprintf_chk, wchar_t, (void *to, int flag,), vfwprintf, (void *,), (to,))
WRAP(__swprintf_chk, __vswprintf_chk, wchar_t, (void *to, size_t n, int flag, size_t size,), vswprintf, (void *, size_t,), (to, n,))
