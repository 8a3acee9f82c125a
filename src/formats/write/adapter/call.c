static int i2o_count;
static char **i2o_words;

#ifdef __GLIBC__
static void i2o_on_exit(int code, void *unused) { (void)unused, i2o_finish(code); }
#elif defined(_WIN32)
static int i2o_code;
static void i2o_at_exit(void) { i2o_finish(i2o_code); }
I2O_C void exit(int code) { i2o_code = code, _cexit(), _exit(3); }
#else
I2O_C void exit(int code) { i2o_finish(code), _exit(3); }
#endif

// Before the program's own objects are made, so that the verdict is read after they have flushed their files.
__attribute__((constructor(101))) static void i2o_prepare(int count, char **words) {
#ifdef _WIN32
    count = __argc, words = __argv, atexit(i2o_at_exit);
#elif defined(__GLIBC__)
    on_exit(i2o_on_exit, 0);
#endif
    i2o_count = count, i2o_words = words;
}

static const char *i2o_argument(int index) {
    if (index < 1 || index >= i2o_count) i2o_fail("too few arguments", "");
    return i2o_words[index];
}

// CMS gives a manager no answer, so the package's input may end with a mark and the answer.
static void i2o_split_input(void) {
    static const char mark[] = "\n#inp2out-answer\n";
    FILE *whole = fopen(i2o_keep(stdin, "test"), "rb");
    FILE *input = fopen(i2o_input = i2o_keep(0, "input"), "wb"), *answer = fopen(i2o_answer = i2o_keep(0, "answer"), "wb");
    if (!whole || !input || !answer) i2o_fail("cannot keep the test", "");
    size_t matched = 0;
    for (int byte; (byte = getc(whole)) != EOF;) {
        if (mark[matched] && byte != mark[matched]) fwrite(mark, 1, matched, input), matched = 0;
        if (!mark[matched]) putc(byte, answer);
        else if (byte == mark[matched]) matched++;
        else putc(byte, input);
    }
    if (mark[matched]) fwrite(mark, 1, matched, input);
    if (fclose(whole) || fclose(input) || fclose(answer)) i2o_fail("cannot keep the test", "");
}

// Takes the test as the judge gives it. An interactor then has the solution on its standard streams.
static void i2o_take_test(void) {
    struct stat third;
    // A Polygon package may have been converted for DOMjudge, whose third argument is a folder.
    if (I2O_MAY_BE_CONVERTED && i2o_count > 3 && !stat(i2o_words[3], &third) && S_ISDIR(third.st_mode)) i2o_to = I2O_KATTIS;
    if (i2o_to == I2O_THEMIS) {
        char *lines = i2o_read_all(0), *test = strtok(lines + (strncmp(lines, "\xEF\xBB\xBF", 3) ? 0 : 3), "\r\n"), *work = strtok(0, "\r\n");
        FILE *input = work ? i2o_open_in(test, *i2o_input_names) : 0, *answer = work ? i2o_open_in(test, *i2o_output_names) : 0;
        if (!input || !answer) i2o_fail("cannot open the test", "");
        i2o_input = i2o_keep(input, "input"), i2o_answer = i2o_keep(answer, "answer");
        i2o_output = i2o_keep(i2o_open_in(work, *i2o_output_names), "output");
    } else if (i2o_to == I2O_KATTIS) {
        i2o_input = i2o_argument(1), i2o_answer = i2o_argument(2), i2o_judges_feedback = i2o_argument(3);
        i2o_output = I2O_IS_INTERACTOR ? I2O_NOWHERE : i2o_keep(stdin, "output");
        for (int index = 4; index < i2o_count; index++) {
            if (!strncmp(i2o_words[index], "inp2out_score=", 14)) i2o_full_score = i2o_words[index] + 14;
            if (!strcmp(i2o_words[index], "inp2out_all_or_nothing")) i2o_is_all_or_nothing = 1;
        }
    } else if (i2o_to == I2O_CMS && I2O_IS_INTERACTOR) {
        i2o_split_input(), i2o_output = I2O_NOWHERE;
        // In the order in which the solution opens them, or both would wait.
        int to_solution = open(i2o_argument(2), O_WRONLY | O_CREAT, 0600);
        if (to_solution < 0) i2o_fail("cannot open ", i2o_argument(2));
        dup2(to_solution, 1), close(to_solution), i2o_read_from(i2o_argument(1));
    } else if (i2o_to == I2O_CMS) {
        i2o_input = i2o_argument(1), i2o_answer = i2o_argument(2), i2o_output = i2o_argument(3);
    } else {
        int has_output = !I2O_IS_INTERACTOR || i2o_count > 3;
        i2o_input = i2o_argument(1), i2o_answer = i2o_argument(2 + has_output);
        i2o_output = has_output ? i2o_argument(2) : I2O_NOWHERE;
    }
    clearerr(stdin);
}

// A test is known by the hash of its input's words in ASCII, which no judge changes.
static void i2o_find_scale(void) {
    const struct i2o_scale *end = i2o_scales + sizeof i2o_scales / sizeof *i2o_scales;
    if (i2o_scales + 1 == end) return;
    unsigned long long hash = 0xcbf29ce484222325ULL;
    FILE *input = fopen(i2o_input, "rb");
    for (int byte, is_first = 1; input && (byte = getc(input)) != EOF; is_first = byte <= ' ' || byte >= 127)
        if (byte > ' ' && byte < 127) hash = (hash ^ (byte + 128 * is_first)) * 0x100000001b3ULL;
    for (const struct i2o_scale *row = end; --row > i2o_scales;)
        if (row->input == hash) i2o_this_scale = row;
}

// Calls the program's `main` as its own protocol has it, and never returns.
static int i2o_run(void (*entry)(void), int is_built_for_domjudge) {
    static const char *words[8 + sizeof i2o_flags / sizeof *i2o_flags];
    int count = 1, is_on_streams = I2O_IS_INTERACTOR && i2o_from != I2O_CMS;
#ifdef SIGPIPE
    signal(SIGPIPE, SIG_IGN);
#endif
    // With a second copy of its output open, an interactor could not close the line.
    if (!I2O_IS_INTERACTOR || i2o_to == I2O_CMS) i2o_stdout = dup(1);
    i2o_stderr = dup(2);
    i2o_take_test(), i2o_find_scale();
    if (is_built_for_domjudge && i2o_from == I2O_TESTLIB && i2o_to == I2O_KATTIS) i2o_from = I2O_KATTIS, i2o_shares_feedback = 1;
    words[0] = i2o_words[0];
    if (i2o_from == I2O_THEMIS) {
        i2o_name_folders();
    } else if (i2o_from == I2O_CMS && I2O_IS_INTERACTOR) {
        static char pipes[2][32];
        for (int side = 0; side < 2; side++) sprintf(pipes[side], "/dev/fd/%d", dup(side)), words[count++] = pipes[side];
        i2o_read_from(i2o_input);
    } else {
        int is_answer_first = i2o_from == I2O_CMS || i2o_from == I2O_KATTIS;
        words[count++] = i2o_input, words[count++] = is_answer_first ? i2o_answer : i2o_output;
        words[count++] = i2o_shares_feedback ? i2o_judges_feedback : i2o_from == I2O_KATTIS ? i2o_feedback() : is_answer_first ? i2o_output : i2o_answer;
        if (i2o_from == I2O_KATTIS && !I2O_IS_INTERACTOR) i2o_read_from(i2o_output);
    }
    for (const char *const *flag = i2o_flags; *flag; flag++) words[count++] = *flag;
    for (int index = 0; index < count; index++) words[index] = i2o_join(words[index], "");
    if (!is_on_streams) dup2(i2o_sink(I2O_STDOUT), 1);
    dup2(i2o_sink(I2O_STDERR), 2);
    void (*volatile opaque)(void) = entry;
    exit(((int (*)(int, const char **))opaque)(count, words));
}

typedef int i2o_int;
// The adapter ends here, but for the last lines of this file.
