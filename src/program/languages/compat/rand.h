

/* The `rand` of Windows takes the place of the library's, and so serves `random_shuffle` too. */
#if !defined _WIN32 && !defined INP2OUT_RAND
#define INP2OUT_RAND
#undef signed
#undef unsigned
#define INP2OUT_RAND_TEXT(inp2out_text) #inp2out_text
#define INP2OUT_RAND_NAME(inp2out_start, inp2out_name) __asm__(INP2OUT_RAND_TEXT(inp2out_start) inp2out_name)
static __thread unsigned inp2out_state = 1;
signed inp2out_draw(void) INP2OUT_RAND_NAME(__USER_LABEL_PREFIX__, "rand");
void inp2out_sow(unsigned) INP2OUT_RAND_NAME(__USER_LABEL_PREFIX__, "srand");
signed inp2out_draw(void) { return (inp2out_state = inp2out_state * 214013 + 2531011) >> 16 & 32767; }
void inp2out_sow(unsigned inp2out_seed) { inp2out_state = inp2out_seed; }
#endif
