// Brings back `gets`, adds what MinGW has, and frees the names that are taken on Unix but not on Windows.
#ifndef _WIN32
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <unistd.h>
extern "C" char *gets(char *);
// Templates, so that a source's own functions of these names win.
template <class T> char *itoa(T value, char *text, int base) {
    unsigned rest = base == 10 && value < 0 ? -(unsigned)value : value;
    char digits[33], *digit = digits, *end = text;
    do *digit++ = "0123456789abcdefghijklmnopqrstuvwxyz"[rest % base]; while (rest /= base);
    if (base == 10 && value < 0) *end++ = '-';
    while (digit > digits) *end++ = *--digit;
    *end = 0;
    return text;
}
template <class T> T *strrev(T *text) {
    for (T *left = text, *right = text + strlen(text); left + 1 < right; left++) {
        T last = *--right;
        *right = *left, *left = last;
    }
    return text;
}
template <class T> T *strupr(T *text) {
    for (T *letter = text; *letter; letter++) *letter -= *letter >= 'a' && *letter <= 'z' ? 32 : 0;
    return text;
}
template <class T> T *strlwr(T *text) {
    for (T *letter = text; *letter; letter++) *letter += *letter >= 'A' && *letter <= 'Z' ? 32 : 0;
    return text;
}
#define stricmp strcasecmp
#define strcmpi strcasecmp
#define _getchar_nolock getchar_unlocked
#define _putchar_nolock putchar_unlocked
#define y0 y0_
#define y1 y1_
#define yn yn_
#define j0 j0_
#define j1 j1_
#define jn jn_
#define index index_
#define link link_
#define pipe pipe_
#define dup dup_
#define nice nice_
#define random random_
#define select select_
#define gamma gamma_
#endif
