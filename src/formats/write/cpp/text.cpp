// Written by inp2out. It needs C++11.
#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

typedef std::vector<std::string> Words;

// A whole file, read from the front.
struct Text {
    std::string bytes;
    size_t at = 0, end = 0;

    explicit Text(FILE *file) {
        char block[1 << 16];
        for (size_t count; file && (count = fread(block, 1, sizeof block, file)) > 0;) bytes.append(block, count);
        end = bytes.size() - (!bytes.empty() && bytes.back() == '\x1A');
        if (bytes.compare(0, 3, "\xEF\xBB\xBF") == 0) at = 3;
    }

    // The words of the next line that has any, and the line ends before it. No words at the end.
    Words line(long *passed = nullptr) {
        Words words;
        while (at < end) {
            bool ends_line = bytes[at] == '\n' || bytes[at] == '\r';
            if (ends_line && !words.empty()) break;
            if (ends_line && passed) ++*passed;
            if (bytes.compare(at, 3, "\r\r\n") == 0) at++;
            if (bytes.compare(at, 2, "\r\n") == 0) at++;
            size_t start = at;
            while (at < end && !is_blank(bytes[at])) at++;
            if (at > start) words.push_back(bytes.substr(start, at - start));
            else at++;
        }
        return words;
    }

    // The next line with no blanks, no-break spaces included, and in upper case.
    std::string cells() {
        std::string row;
        for (const std::string &word : line())
            for (unsigned char byte : word)
                if (byte != 0xC2 && byte != 0xA0) row += std::toupper(byte);
        return row;
    }

    static bool is_blank(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }
};

// -1 unless the word is a small number.
long number(const std::string &word) {
    bool is_digits = !word.empty() && word.size() <= 9 && word.find_first_not_of("0123456789") == word.npos;
    return is_digits ? std::atol(word.c_str()) : -1;
}
