/* The functions of the library for `long`, as they are where it has 32 bits.
   They are macros, so that no header is included that the source did not ask for. */
#include <errno.h>
#ifdef __cplusplus
#include <stdexcept>
#endif

static __inline__ int inp2out_signed(long long n) {
    if (n >= -2147483647 - 1 && n <= 2147483647) return (int)n;
    errno = ERANGE;
    return n < 0 ? -2147483647 - 1 : 2147483647;
}
static __inline__ unsigned inp2out_unsigned(long long n) {
    if (n >= -4294967295LL && n <= 4294967295LL) return (unsigned)n;
    errno = ERANGE;
    return n < 0 ? 1 : 4294967295U;
}
static __inline__ int inp2out_rounded(long long n) { return n == (int)n ? (int)n : -2147483647 - 1; }
#ifdef __cplusplus
static inline unsigned inp2out_checked(long long n) {
    if (n < -4294967295LL || n > 4294967295LL) throw std::out_of_range("stoul");
    return (unsigned)n;
}
#endif

#define inp2out_labs(...) __builtin_abs((signed)(__VA_ARGS__))
#define inp2out_strtol(...) inp2out_signed(strtoll(__VA_ARGS__))
#define inp2out_strtoul(...) inp2out_unsigned(strtoll(__VA_ARGS__))
#define inp2out_stoul(...) inp2out_checked(std::stoll(__VA_ARGS__))
#define inp2out_lround(...) inp2out_rounded(__builtin_llroundl(__VA_ARGS__))
#define inp2out_lroundf(...) inp2out_rounded(__builtin_llroundf(__VA_ARGS__))
#define inp2out_lroundl inp2out_lround
#define inp2out_lrint(...) inp2out_rounded(__builtin_llrintl(__VA_ARGS__))
#define inp2out_lrintf(...) inp2out_rounded(__builtin_llrintf(__VA_ARGS__))
#define inp2out_lrintl inp2out_lrint

/* Copies a format, with `%d` for each `%ld`. */
static __inline__ const char *inp2out_narrowed(const char *from, char *copy) {
    char *to = copy;
    while (*from) {
        if ((*to++ = *from++) != '%') continue;
        while (*from && __builtin_strchr("-+ #'.*$0123456789", *from)) *to++ = *from++;
        if (from[0] == 'l' && from[1] && __builtin_strchr("diouxXn", from[1])) from++;
        if (*from == '[') {
            *to++ = *from++;
            if (*from == '^') *to++ = *from++;
            if (*from == ']') *to++ = *from++;
            while (*from && *from != ']') *to++ = *from++;
        }
        if (*from) *to++ = *from++;
    }
    *to = 0;
    return copy;
}

/* The copy lasts until the call has ended, and so does a temporary string that holds the format. */
struct inp2out_room { char inp2out_text[4096]; };
static __inline__ const char *inp2out_copied(const char *from, struct inp2out_room *room) {
    __SIZE_TYPE__ length = __builtin_strlen(from);
    if (!__builtin_strchr(from, 'l')) return from;
    return inp2out_narrowed(from, length < sizeof *room ? room->inp2out_text : (char *)__builtin_malloc(length + 1));
}
#define inp2out_with_room(...) __extension__({ struct inp2out_room inp2out_copy; __VA_ARGS__; })
#define inp2out_format(f) inp2out_copied(f, &inp2out_copy)
#define inp2out_call_0(call, f, ...) inp2out_with_room(call(inp2out_format(f), ##__VA_ARGS__))
#define inp2out_call_1(call, a, f, ...) inp2out_with_room(call(a, inp2out_format(f), ##__VA_ARGS__))
#define inp2out_call_2(call, a, b, f, ...) inp2out_with_room(call(a, b, inp2out_format(f), ##__VA_ARGS__))

#define inp2out_printf(...) inp2out_call_0(printf, __VA_ARGS__)
#define inp2out_scanf(...) inp2out_call_0(scanf, __VA_ARGS__)
#define inp2out_fprintf(...) inp2out_call_1(fprintf, __VA_ARGS__)
#define inp2out_fscanf(...) inp2out_call_1(fscanf, __VA_ARGS__)
#define inp2out_sprintf(...) inp2out_call_1(sprintf, __VA_ARGS__)
#define inp2out_sscanf(...) inp2out_call_1(sscanf, __VA_ARGS__)
#define inp2out_snprintf(...) inp2out_call_2(snprintf, __VA_ARGS__)
#define inp2out_vprintf(...) inp2out_call_0(vprintf, __VA_ARGS__)
#define inp2out_vscanf(...) inp2out_call_0(vscanf, __VA_ARGS__)
#define inp2out_vfprintf(...) inp2out_call_1(vfprintf, __VA_ARGS__)
#define inp2out_vfscanf(...) inp2out_call_1(vfscanf, __VA_ARGS__)
#define inp2out_vsprintf(...) inp2out_call_1(vsprintf, __VA_ARGS__)
#define inp2out_vsscanf(...) inp2out_call_1(vsscanf, __VA_ARGS__)
#define inp2out_vsnprintf(...) inp2out_call_2(vsnprintf, __VA_ARGS__)
