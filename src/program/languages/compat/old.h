/* What MinGW has and other systems lack. A source gets only the functions that it turns out to need. */
#ifdef __cplusplus
/* They are templates, so that a source's own functions of these names win. */
#define INP2OUT_FUNCTION template <class Inp2outChar>
#else
typedef char Inp2outChar;
#define INP2OUT_FUNCTION static
#endif

#ifdef INP2OUT_gets
#ifdef __cplusplus
extern "C"
#endif
char *gets(char *);
#endif

#ifdef INP2OUT_itoa
INP2OUT_FUNCTION Inp2outChar *itoa(int value, Inp2outChar *text, int base) {
    unsigned rest = base == 10 && value < 0 ? -(unsigned)value : value;
    char digits[33], *digit = digits, *end = text;
    do *digit++ = "0123456789abcdefghijklmnopqrstuvwxyz"[rest % base]; while (rest /= base);
    if (base == 10 && value < 0) *end++ = '-';
    while (digit > digits) *end++ = *--digit;
    *end = 0;
    return text;
}
#endif

#ifdef INP2OUT_strrev
INP2OUT_FUNCTION Inp2outChar *strrev(Inp2outChar *text) {
    Inp2outChar *left = text, *right = text + __builtin_strlen(text);
    for (; left + 1 < right; left++) {
        Inp2outChar last = *--right;
        *right = *left, *left = last;
    }
    return text;
}
#endif

#ifdef INP2OUT_strupr
INP2OUT_FUNCTION Inp2outChar *strupr(Inp2outChar *text) {
    Inp2outChar *letter = text;
    for (; *letter; letter++) *letter -= *letter >= 'a' && *letter <= 'z' ? 32 : 0;
    return text;
}
#endif

#ifdef INP2OUT_strlwr
INP2OUT_FUNCTION Inp2outChar *strlwr(Inp2outChar *text) {
    Inp2outChar *letter = text;
    for (; *letter; letter++) *letter += *letter >= 'A' && *letter <= 'Z' ? 32 : 0;
    return text;
}
#endif
