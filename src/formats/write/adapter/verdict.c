// The judge's own streams and folder, and what it says that the test is worth.
static int i2o_stdout = 1, i2o_stderr = 2, i2o_is_all_or_nothing, i2o_shares_feedback;
static const char *i2o_judges_feedback, *i2o_full_score;
static const struct i2o_scale *i2o_this_scale = i2o_scales;

static void i2o_say(int file, const char *text) {
    if (write(file, text, strlen(text)) < 0) return;
}

static void i2o_leave(int code) { i2o_clean_up(), _exit(code); }

static void i2o_fail(const char *why, const char *detail) {
    i2o_say(i2o_stderr, i2o_join(i2o_join("FAIL ", why), detail));
    i2o_leave(3);
}

static void i2o_give_feedback(const char *name, const char *text) {
    int file = open(i2o_join(i2o_judges_feedback, name), O_WRONLY | O_CREAT | O_TRUNC, 0644);
    if (file < 0) i2o_fail("cannot write ", name);
    i2o_say(file, text);
}

// Gives the judge a score from 0 to 1, in its own terms.
static void i2o_rule(double score, char *comment) {
    char number[99];
    // On one line, so that nothing in it can pass for the verdict.
    for (char *at = comment; *at; at++)
        if (*at == '\n' || *at == '\r') *at = ' ';
    if (strlen(comment) > 900) comment += strlen(comment) - 900;
    while ((*comment & 0xC0) == 0x80) comment++;
    comment = i2o_join(comment, "\n");
    sprintf(number, "%.9f\n", score);
    if (i2o_to == I2O_KATTIS) {
        i2o_give_feedback("/judgemessage.txt", comment);
        if (score == 0 || (score < 1 && (i2o_is_all_or_nothing || !I2O_IS_SCORED))) i2o_leave(43);
        if (I2O_IS_SCORED) i2o_give_feedback("/score_multiplier.txt", number);
        if (i2o_full_score) sprintf(number, "%.9f\n", score * atof(i2o_full_score));
        if (I2O_IS_SCORED) i2o_give_feedback("/score.txt", number);
        i2o_leave(42);
    }
    if (i2o_to == I2O_CMS) i2o_say(i2o_stdout, number), i2o_say(i2o_stderr, comment), i2o_leave(0);
    if (i2o_to == I2O_THEMIS) i2o_say(i2o_stdout, i2o_join(comment, number)), i2o_leave(0);
    if (score == 0) i2o_say(i2o_stderr, "wrong answer\n"), i2o_say(i2o_stderr, i2o_join("> ", comment)), i2o_leave(1);
    // Percentages show their scale by giving a right answer 100.
    if (score == 1 && i2o_to != I2O_PERCENT) i2o_say(i2o_stderr, i2o_join("ok ", comment)), i2o_leave(0);
    if (i2o_to == I2O_COCI) sprintf(number, "partial %.0f/1000000000\npoints %.9f\n", score * 1e9, score);
    else sprintf(number, "points %.9f\n", i2o_to == I2O_PERCENT ? score * 100 : score);
    i2o_say(i2o_stderr, i2o_join(number, i2o_join("> ", comment)));
    i2o_leave(7);
}

// The number that the line at `text` starts with, or -1. If `is_alone`, nothing may follow it.
static double i2o_number(const char *text, int is_alone) {
    char word[64], *end;
    size_t length = strcspn(text += strspn(text, " \t\r\n"), " \t\r\n");
    if (!length || length >= sizeof word) return -1;
    memcpy(word, text, length), word[length] = 0;
    if ((end = strchr(word, ','))) *end = '.';
    double value = strtod(word, &end);
    text += length + strspn(text + length, " \t\r");
    return *end || !(value >= 0 && value < 1e300) || (is_alone && *text && *text != '\n') ? -1 : value;
}

static double i2o_fraction(const char *line) {
    double score = i2o_number(line, 1);
    if (score < 0 || score > 1) i2o_fail("no score from 0 to 1: ", line);
    return score;
}

// Points may be absolute. The rules are those of inp2out.
static double i2o_scaled(const char *text) {
    double points = i2o_number(text, 0), best = i2o_this_scale->best, worth = i2o_this_scale->worth;
    if (points < 0) i2o_fail("no number of points: ", text);
    if (best > 0 && points > best) i2o_fail("more points than the right answer gets: ", text);
    if (best > 0) return points / best;
    if (points < 1) return points;
    if (points <= worth) return points / worth;
    if (points == 1) i2o_fail("1 point may or may not be full marks", "");
    return 0;
}

// What follows the last `mark`, or null.
static char *i2o_after(char *text, const char *mark, int starts_line) {
    char *last = 0;
    for (char *at = text; (at = strstr(at, mark)); at++)
        if (!starts_line || at == text || at[-1] == '\n') last = at + strlen(mark);
    return last;
}

static char *i2o_last_line(char *text) {
    size_t end = strlen(text);
    while (end && strchr(" \t\r\n", text[end - 1])) end--;
    while (end && text[end - 1] != '\n') end--;
    return text + end;
}

static double i2o_score_of_testlib(int code, char *errors, char *printed) {
    static const char *const marks[] = {"ok ", "points ", "FAIL ", "wrong answer", "wrong output format", "unexpected eof"};
    char *last = 0, *at = i2o_after(errors, "partially correct (", 0);
    int mark = -1, percent = at ? atoi(at) : 0;
    for (int index = 0; index < 6; index++) {
        char *place = i2o_after(errors, marks[index], 1);
        if (place && (!last || place > last)) last = place, mark = index;
    }
    int is_quoted = at && last && last < at && mark == 0 && !memchr(last, '\n', at - last);
    if (at && !is_quoted && (code == 0 || code % 256 == percent % 256 || code % 256 == (percent + 50) % 256))
        return percent < 100 ? percent / 100.0 : 0;
    unsigned long earned, most;
    at = i2o_after(errors, "partial ", 1);
    if (code == 7 && at && sscanf(at, "%lu/%lu", &earned, &most) == 2 && most && earned <= most) return (double)earned / most;
    if (code == 7 || (code == 0 && mark == 1)) {
        if (!(at = i2o_after(errors, "points ", 1)) && !(at = i2o_after(errors, "points ", 0))) at = i2o_after(printed, "points ", 0);
        return i2o_scaled(at ? at : i2o_join(errors, printed));
    }
    if (code == 1 || code == 2 || (mark > 2 && code != 3)) return 0;
    if (code != 0 || mark > 0) i2o_fail("", errors);
    return 1;
}

// Runs when the jury's program has ended.
static void i2o_finish(int code) {
    fflush(0);
    if (*i2o_home && chdir(i2o_home)) i2o_fail("cannot return to ", i2o_home);
    char *printed = i2o_written(I2O_STDOUT), *errors = i2o_written(I2O_STDERR), *last = i2o_last_line(printed);
    if (i2o_from == I2O_TESTLIB) i2o_rule(i2o_score_of_testlib(code, errors, printed), i2o_join(errors, printed));
    if (i2o_from == I2O_KATTIS) {
        char *part = i2o_written(I2O_MULTIPLIER), *points = i2o_written(I2O_SCORE), *message = i2o_written(I2O_MESSAGE);
        if (i2o_shares_feedback) message = i2o_read_all(open(i2o_join(i2o_judges_feedback, "/judgemessage.txt"), O_RDONLY));
        message = i2o_join(i2o_join(message, i2o_written(I2O_TEAM_MESSAGE)), i2o_join(errors, printed));
        // DOMjudge's testlib.h still exits with 7 for points, which start its message.
        if (code == 7 && i2o_shares_feedback) i2o_rule(i2o_scaled(message), message);
        if (code != 42 && code != 43) i2o_fail("an exit code other than 42 and 43: ", message);
        int has_part = part[strspn(part, " \t\r\n")], has_points = points[strspn(points, " \t\r\n")];
        i2o_rule(code == 43 ? 0 : has_part ? i2o_fraction(part) : has_points ? i2o_scaled(points) : 1, message);
    }
    if (code != 0 || (i2o_from == I2O_THEMIS && i2o_after(printed, "FAIL ", 1))) i2o_fail("", i2o_join(errors, printed));
    double first = i2o_number(printed, 1), score = i2o_from != I2O_THEMIS && first >= 0 && first <= 1 ? first : i2o_fraction(last);
    *last = 0;
    i2o_rule(score, i2o_from == I2O_THEMIS ? printed : errors);
}
