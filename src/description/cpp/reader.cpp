std::string input;
size_t at = 0;
long long line = 1, lines_read = 0, cut_lines = 0;
bool is_in_line = false;

void reject(const std::string &why) {
    std::cerr << "line " << line << ": " << why << std::endl;
    std::exit(ILLEGAL);
}

void require(bool holds, const char *constraint) {
    if (!holds) reject(std::string("`") + constraint + "` does not hold");
}

void read_input() {
#if defined(_WIN32) && defined(_O_BINARY)
    _setmode(0, _O_BINARY);
#endif
    static char block[1 << 16];
    for (size_t size; (size = std::fread(block, 1, sizeof block, stdin)) > 0;) input.append(block, size);
    if (input.compare(0, 3, "\xEF\xBB\xBF") == 0) at = 3;
}

// Ctrl-Z ends the text too.
bool is_at_end() { return at == input.size() || input[at] == '\x1A'; }
bool is_at_line_end() { return is_at_end() || input[at] == '\n' || input[at] == '\r'; }

bool is_at_blank() { return input[at] == ' ' || input[at] == '\t'; }

bool line_has_more() {
    while (is_at_blank()) at++;
    return !is_at_line_end();
}

void pass_line_end() {
    if (is_at_end()) return;
    at += input.compare(at, 2, "\r\n") == 0 ? 2 : 1;
    line++;
}

bool file_has_more() {
    while (!line_has_more() && !is_at_end()) pass_line_end();
    return !is_at_end();
}

void end_line() {
    if (!line_has_more()) pass_line_end();
    else if (is_in_line) reject("expected the end of the line");
    is_in_line = false;
}

void end_file() {
    while (!file_has_more() && at < input.size()) at++;
    if (at < input.size()) reject("expected the end of the file");
}

// It changes with each pass through a block that reads anything.
long long progress() { return line + lines_read; }

long long count(const Num &passes) {
    if (passes.value < 0) reject("a count is negative");
    return least(passes, SMALL).value;
}

// Blank lines are passed over, unless the line is one string that may be empty or have blanks.
void start_value(const char *name, bool may_be_blank, bool has_blanks) {
    bool starts_line = !is_in_line;
    is_in_line = true;
    if (starts_line) {
        lines_read++;
        if (may_be_blank && is_at_end()) cut_lines++;
        if (cut_lines > 1 || (!may_be_blank && !file_has_more()))
            reject(std::string("expected ") + name + ", found the end of the file");
    }
    if (!(has_blanks && starts_line) && !line_has_more() && !may_be_blank)
        reject(std::string("expected ") + name + ", found the end of the line");
}

// Blanks at the end count only as far as the string needs them to be `shortest`.
std::string read_string(const char *name, bool has_blanks, const Num &shortest) {
    start_value(name, has_blanks || shortest <= 0, has_blanks);
    size_t start = at, end = at;
    while (!is_at_line_end() && (has_blanks || !is_at_blank())) {
        if (is_at_blank()) at++;
        else end = ++at;
    }
    if (shortest <= (long long)(at - start) && shortest >= (long long)(end - start)) end = start + size_t(shortest.value);
    return input.substr(start, end - start);
}

// The number times ten to the `decimals`.
Num read_number(const char *name, size_t decimals) {
    std::string digits = read_string(name, false, 1);
    bool is_negative = digits[0] == '-';
    if (is_negative) digits.erase(0, 1);
    size_t point = std::min(digits.find('.'), digits.size());
    bool has_point = point < digits.size();
    digits.erase(point, 1);
    size_t given = digits.size() - point;
    bool is_plain = point > 0 && (point == 1 || digits[0] != '0') && (given > 0 || !has_point) && given <= decimals;
    for (char digit : digits) is_plain = is_plain && digit >= '0' && digit <= '9';
    if (!is_plain || point + decimals > 38 || (is_negative && digits == "0"))
        reject(std::string("expected a plain number of at most 38 digits for ") + name);
    return from_text(is_negative, digits.append(decimals - given, '0'));
}

bool has_only(const std::string &text, const char *characters) { return std::strspn(text.c_str(), characters) == text.size(); }
