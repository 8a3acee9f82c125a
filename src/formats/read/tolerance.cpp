// Compares as the own checkers of Kattis and DMOJ do, by the constants above. It is called as testlib's checkers are.
#include <cctype>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>

// The next word, and the blanks before it. The word is empty at the end.
struct Piece {
    std::string blanks, word;
    long breaks = 0;

    explicit Piece(FILE *file) {
        int byte = std::getc(file);
        for (; byte != EOF && std::isspace(byte); byte = std::getc(file)) {
            if (byte != '\r') blanks += (char)byte;
            breaks += byte == '\n' || byte == '\r';
        }
        for (; byte != EOF && !std::isspace(byte); byte = std::getc(file))
            word += (char)(IGNORES_CASE ? std::tolower(byte) : byte);
        std::ungetc(byte, file);
    }

    bool is_number(double &value) const {
        char *end;
        value = std::strtod(word.c_str(), &end);
        return !word.empty() && end == word.c_str() + word.size() && std::isfinite(value);
    }
};

bool agree(const Piece &found, const Piece &expected) {
    double ours, theirs;
    if (MINDS_BLANKS && found.blanks != expected.blanks) return false;
    if ((ABSOLUTE_ERROR < 0 && RELATIVE_ERROR < 0) || !expected.is_number(theirs)) return found.word == expected.word;
    if (!found.is_number(ours)) return false;
    double error = std::fabs(ours - theirs);
    return error <= ABSOLUTE_ERROR || (RELATIVE_ERROR >= 0 && error <= RELATIVE_ERROR * std::fabs(theirs));
}

int main(int count, char **arguments) {
    FILE *output = count > 3 ? std::fopen(arguments[2], "rb") : 0, *answer = output ? std::fopen(arguments[3], "rb") : 0;
    if (!answer) return 3;
    for (long number = 1;; number++) {
        Piece found(output), expected(answer);
        if (!agree(found, expected)) {
            std::fprintf(stderr, "wrong answer at word %ld: expected `%.40s`, found `%.40s`\n", number,
                         expected.word.c_str(), found.word.c_str());
            return 1;
        }
        if (expected.word.empty()) return 0;
        if (MINDS_LINES && number > 1 && !found.breaks != !expected.breaks) {
            std::fprintf(stderr, "wrong answer at word %ld: `%.40s` should %sstart a line\n", number,
                         found.word.c_str(), found.breaks ? "not " : "");
            return 1;
        }
    }
}
