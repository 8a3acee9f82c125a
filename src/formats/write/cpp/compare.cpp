unsigned lower_case(unsigned letter) {
    auto is_before = [](const unsigned *pair, unsigned wanted) { return pair[0] < wanted; };
    auto found = std::lower_bound(std::begin(SMALL_LETTERS), std::end(SMALL_LETTERS), letter, is_before);
    return found != std::end(SMALL_LETTERS) && (*found)[0] == letter ? (*found)[1] : letter;
}

bool has_case(unsigned letter) {
    for (const auto &pair : SMALL_LETTERS)
        if (pair[0] == letter || pair[1] == letter) return true;
    return false;
}

// Bytes that are not UTF-8 stay apart from every letter.
std::vector<unsigned> folded(const std::string &word) {
    std::vector<unsigned> letters;
    for (size_t at = 0; at < word.size();) {
        unsigned first = (unsigned char)word[at++], more = first >> 5 == 6 ? 1 : first >> 4 == 14 ? 2 : first >> 3 == 30 ? 3 : 0;
        unsigned letter = more ? first & (0x3F >> more) : first, taken = 0;
        while (taken < more && (word.c_str()[at + taken] & 0xC0) == 0x80) letter = letter << 6 | (word[at + taken++] & 0x3F);
        bool is_letter = first < 0x80 || (more && taken == more);
        if (is_letter) at += taken;
        else letter = 0x110000 + first;
        letters.push_back(letter);
    }
    std::vector<unsigned> lower;
    for (size_t at = 0; at < letters.size(); at++) {
        unsigned letter = letters[at];
        lower.push_back(lower_case(letter));
        // A capital I with a dot keeps its dot, and a sigma that ends a word has its own form.
        if (letter == 0x130) lower.push_back(0x307);
        if (letter == 0x3A3 && at && has_case(letters[at - 1]) && (at + 1 == letters.size() || !has_case(letters[at + 1])))
            lower.back() = 0x3C2;
    }
    return lower;
}

// On Windows a program that prints LF writes CRLF.
std::string as_printed(const std::string &bytes) {
#ifdef _WIN32
    std::string printed;
    for (size_t at = 0; at < bytes.size(); at++)
        if (bytes.compare(at, 2, "\r\n") != 0) printed += bytes[at];
    return printed;
#else
    return bytes;
#endif
}

bool parse_real(const std::string &word, double &value) {
    char *end;
    value = std::strtod(word.c_str(), &end);
    return end == word.c_str() + word.size() && word.find_first_of("xX(") == word.npos;
}

// Every digit of a number, in a form that equal numbers share.
std::string exactly(const std::string &word) {
    size_t mark = std::min(word.find_first_of("eE"), word.size()), point = std::min(word.find('.'), mark);
    long long exponent = mark < word.size() ? std::atoll(word.c_str() + mark + 1) : 0;
    std::string digits;
    for (size_t at = 0; at < mark; at++) {
        if (word[at] < '0' || word[at] > '9') continue;
        if (word[at] != '0' || !digits.empty()) digits += word[at];
        if (at > point) exponent--;
    }
    for (; !digits.empty() && digits.back() == '0'; exponent++) digits.pop_back();
    return digits.empty() ? "0" : (word[0] == '-' ? "-" : "") + digits + "e" + std::to_string(exponent);
}

bool agree(const std::string &found, const std::string &expected) {
    if (IGNORES_CASE) return folded(found) == folded(expected);
    double ours, theirs;
    if (TOLERANCE < 0 || !parse_real(found, ours) || !parse_real(expected, theirs)) return found == expected;
    bool are_digits = (found + expected).find_first_of("nN") == found.npos;
    if (TOLERANCE == 0 && are_digits) return exactly(found) == exactly(expected);
    if (!std::isfinite(ours) || !std::isfinite(theirs)) return found == expected && !std::isnan(ours);
    // Both were rounded to binary, which must not tip a difference of exactly the tolerance.
    double rounding = std::ldexp(std::max({std::fabs(ours), std::fabs(theirs), TOLERANCE}), -51);
    return std::fabs(ours - theirs) <= TOLERANCE * std::max(std::fabs(theirs), 1.0) + rounding;
}

struct WordStream {
    Text &text;
    Words words;
    size_t taken = 0;
    long line = 1;

    explicit WordStream(Text &text) : text(text) {}

    // Empty at the end.
    std::string next() {
        if (taken == words.size()) words = text.line(&line), taken = 0;
        return taken < words.size() ? words[taken++] : "";
    }
};

std::string fault(Text &, Text &output, Text &answer) {
    if (BY_BYTES) return output.bytes == answer.bytes || as_printed(output.bytes) == answer.bytes ? "" : "the bytes differ";
    for (WordStream ours(output), theirs(answer);;) {
        std::string found = ours.next(), expected = theirs.next();
        if (found.empty() && expected.empty()) return "";
        bool is_misplaced = BY_LINES ? ours.line != theirs.line : BY_FILLED_LINES && ours.taken != theirs.taken;
        if (found.empty() || expected.empty() || !agree(found, expected) || is_misplaced)
            return "the answers differ on line " + std::to_string(std::min(ours.line, theirs.line));
    }
}
