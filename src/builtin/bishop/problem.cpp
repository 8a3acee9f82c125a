// bishop. A square is two characters, such as "E8".

bool is_square(const std::string &square) {
    return square.size() == 2 && square[0] >= 'A' && square[0] <= 'H' && square[1] >= '1' && square[1] <= '8';
}

bool is_move(const std::string &from, const std::string &to) {
    return from != to && std::abs(from[0] - to[0]) == std::abs(from[1] - to[1]);
}

bool read_case(Text &input, std::string &from, std::string &to) {
    std::string both = input.cells();
    from = both.substr(0, 2), to = both.substr(from.size());
    return is_square(from) && is_square(to);
}

bool is_legal(Text &input) {
    long cases = number(input.cells());
    std::string from, to;
    for (long done = 0; done < cases; done++)
        if (!read_case(input, from, to)) return false;
    return cases >= 1;
}

// Empty if there is none.
Words shortest_path(const std::string &from, const std::string &to) {
    if (from == to) return Words(1, from);
    if (is_move(from, to)) return Words({from, to});
    for (int index = 0; index < 64; index++) {
        std::string middle = {char('A' + index / 8), char('1' + index % 8)};
        if (is_move(from, middle) && is_move(middle, to)) return Words({from, middle, to});
    }
    return Words();
}

std::string solve(Text &input) {
    std::string answer, from, to;
    for (input.line(); read_case(input, from, to); answer += '\n') {
        Words path = shortest_path(from, to);
        answer += path.empty() ? "Impossible" : std::to_string(path.size() - 1);
        for (const std::string &square : path) answer += {' ', square[0], ' ', square[1]};
    }
    return answer;
}

bool is_path(const Words &words, const std::string &from, const std::string &to) {
    if (words.size() % 2 == 0 || words.size() < 3 || words.size() > 11) return false;
    std::string at;
    for (size_t index = 1; index < words.size(); index += 2) {
        std::string next = words[index] + words[index + 1];
        if (!is_square(next) || !(index == 1 ? next == from : is_move(at, next))) return false;
        at = next;
    }
    return at == to && words[0] == std::to_string(words.size() / 2 - 1);
}

std::string fault(Text &input, Text &output, Text &) {
    std::string from, to;
    input.line();
    for (long index = 1; read_case(input, from, to); index++) {
        Words words = output.line();
        bool is_right = words == Words(1, "Impossible") ? shortest_path(from, to).empty() : is_path(words, from, to);
        if (!is_right) return "case " + std::to_string(index) + " is wrong";
    }
    return output.line().empty() ? "" : "there are more lines than cases";
}
