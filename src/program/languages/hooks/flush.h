/* Writes out what a program still has in its buffers when it closes standard output, or ends with no cleaning up.
   This file follows the source, so it uses few words that the source may have as macros.
   INP2OUT_WRAP_name is defined for each function that the source calls, and the linker sends the calls here. */
#pragma GCC system_header
#undef cout
#undef wcout
#undef char
#undef const
#undef void
#undef signed
#undef ios_base
#undef Init

#define INP2OUT_TEXT(inp2out_text) #inp2out_text
#define INP2OUT_JOINED(inp2out_start, inp2out_name) __asm__(INP2OUT_TEXT(inp2out_start) inp2out_name)
#define INP2OUT_SYMBOL(inp2out_name) INP2OUT_JOINED(__USER_LABEL_PREFIX__, inp2out_name)
#define INP2OUT_WRAPPER(inp2out_type, inp2out_name, inp2out_parameters) \
    inp2out_type inp2out_real_##inp2out_name inp2out_parameters INP2OUT_SYMBOL("__real_" #inp2out_name); \
    inp2out_type inp2out_wrap_##inp2out_name inp2out_parameters INP2OUT_SYMBOL("__wrap_" #inp2out_name); \
    __attribute__((__used__)) inp2out_type inp2out_wrap_##inp2out_name inp2out_parameters

signed inp2out_getpid(void) INP2OUT_SYMBOL("getpid");
signed inp2out_fflush(void *) INP2OUT_SYMBOL("fflush");

/* A forked child has copies of its parent's buffers, and must not write them out. */
static signed inp2out_owner;
__attribute__((__constructor__(101))) static void inp2out_begin(void) { inp2out_owner = inp2out_getpid(); }
/* The library's own `exit` ends in `_exit`. */
__attribute__((__destructor__)) static void inp2out_end(void) { inp2out_owner = 0; }

/* Only GCC's library gives `cout` a buffer of its own. */
static void inp2out_flush_cout(void) {
#ifdef _GLIBCXX_IOSTREAM
    if (inp2out_owner != inp2out_getpid()) return;
    static std::ios_base::Init inp2out_streams;
    if (std::cout.rdbuf()) std::cout.rdbuf()->pubsync();
    if (std::wcout.rdbuf()) std::wcout.rdbuf()->pubsync();
#endif
}

static void inp2out_flush_all(void) {
    if (inp2out_owner != inp2out_getpid()) return;
#ifdef INP2OUT_FSTREAM
    inp2out_flush_files();
#endif
    inp2out_flush_cout();
    inp2out_fflush(0);
}

#ifdef INP2OUT_WRAP_fclose
INP2OUT_WRAPPER(signed, fclose, (void *inp2out_file)) {
    if (inp2out_file == stdout) inp2out_flush_cout();
    return inp2out_real_fclose(inp2out_file);
}
#endif

#ifdef INP2OUT_WRAP_freopen
#ifdef __linux__
/* The observer's own wrapper, in a program that has one. */
__attribute__((__weak__)) void *inp2out_observed(const char *, const char *, void *) INP2OUT_SYMBOL("inp2out_freopen");
#endif
/* Leaving one file for another closes the first. */
INP2OUT_WRAPPER(void *, freopen, (const char *inp2out_path, const char *inp2out_mode, void *inp2out_file)) {
    static char inp2out_last[4096];
    if (inp2out_file == stdout && inp2out_path) {
        if (*inp2out_last && __builtin_strcmp(inp2out_last, inp2out_path)) inp2out_flush_cout();
        __builtin_strncpy(inp2out_last, inp2out_path, sizeof inp2out_last - 1);
    }
#ifdef __linux__
    if (inp2out_observed) return inp2out_observed(inp2out_path, inp2out_mode, inp2out_file);
#endif
    return inp2out_real_freopen(inp2out_path, inp2out_mode, inp2out_file);
}
#endif

#ifdef INP2OUT_WRAP_close
INP2OUT_WRAPPER(signed, close, (signed inp2out_file)) {
    if (inp2out_file == 1) inp2out_flush_all();
    return inp2out_real_close(inp2out_file);
}
#endif

#ifdef INP2OUT_WRAP__exit
INP2OUT_WRAPPER(void, _exit, (signed inp2out_code)) { inp2out_flush_all(), inp2out_real__exit(inp2out_code); }
#endif

#ifdef INP2OUT_WRAP__Exit
INP2OUT_WRAPPER(void, _Exit, (signed inp2out_code)) { inp2out_flush_all(), inp2out_real__Exit(inp2out_code); }
#endif

#ifdef INP2OUT_WRAP_quick_exit
/* The first handler runs last, after those of the program, which may still print. */
__attribute__((__constructor__(102))) static void inp2out_first(void) { at_quick_exit(inp2out_flush_all); }
#endif
