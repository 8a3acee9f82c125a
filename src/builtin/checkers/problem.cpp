// checkers. Rows and columns count from 0, and the board is in upper case.

typedef std::pair<long, long> Square;
typedef std::vector<Square> Turn;

struct Board {
    long side;
    Words rows;

    explicit Board(Text &input) : side(number(input.cells())) {
        while ((long)rows.size() < side && input.at < input.end) rows.push_back(input.cells());
    }

    char at(Square square) const {
        bool is_inside = std::min(square.first, square.second) >= 0 && std::max(square.first, square.second) < side;
        return is_inside ? rows[square.first][square.second] : '-';
    }

    void clear(Square square) { rows[square.first][square.second] = '+'; }

    // Off the board if there is none.
    Square first(char cell) const {
        for (long row = 0; row < side; row++)
            if (rows[row].find(cell) != std::string::npos) return Square(row, rows[row].find(cell));
        return Square(-1, -1);
    }
};

// The directions are 0 to 3.
Square step(Square from, int direction, int length) {
    return Square(from.first + (direction & 2 ? length : -length), from.second + (direction & 1 ? length : -length));
}

bool is_legal(Text &input) {
    Board board(input);
    if (board.side < 4 || board.side > 500 || (long)board.rows.size() < board.side) return false;
    for (long row = 0; row < board.side; row++) {
        if ((long)board.rows[row].size() != board.side) return false;
        for (long column = 0; column < board.side; column++)
            if (std::string((row + column) % 2 ? "+KO" : "-").find(board.rows[row][column]) == std::string::npos) return false;
    }
    return board.first('K').first >= 0 && board.first('O').first >= 0;
}

bool wins(Board board, const Turn &turn) {
    if (turn.empty() || board.at(turn[0]) != 'K') return false;
    board.clear(turn[0]);
    for (size_t index = 1; index < turn.size(); index++) {
        Square from = turn[index - 1], to = turn[index], over((from.first + to.first) / 2, (from.second + to.second) / 2);
        bool is_jump = std::abs(from.first - to.first) == 2 && std::abs(from.second - to.second) == 2;
        if (!is_jump || board.at(over) != 'O' || board.at(to) != '+') return false;
        board.clear(over);
    }
    return board.first('O').first < 0;
}

// Hierholzer's walk over the pieces: an Euler trail from `start`, if there is one.
Turn walk(Board board, Square start) {
    Turn open(1, start), turn;
    while (!open.empty()) {
        int direction = 0;
        while (direction < 4 && (board.at(step(open.back(), direction, 1)) != 'O' || board.at(step(open.back(), direction, 2)) == '-')) direction++;
        if (direction < 4) board.clear(step(open.back(), direction, 1)), open.push_back(step(open.back(), direction, 2));
        else turn.push_back(open.back()), open.pop_back();
    }
    return Turn(turn.rbegin(), turn.rend());
}

// A winning king crosses the first piece along one of two diagonals, and meets no other king.
Turn winning_turn(const Board &board) {
    for (int direction = 0; direction < 2; direction++) {
        Turn reached = walk(board, step(board.first('O'), direction, 1));
        auto king = std::find_if(reached.begin(), reached.end(), [&](Square square) { return board.at(square) == 'K'; });
        if (king != reached.end() && wins(board, walk(board, *king))) return walk(board, *king);
    }
    return Turn();
}

std::string solve(Text &input) {
    std::string answer;
    for (Square square : winning_turn(Board(input)))
        answer += std::to_string(square.first + 1) + " " + std::to_string(square.second + 1) + "\n";
    return answer.empty() ? "impossible\n" : answer;
}

std::string fault(Text &input, Text &output, Text &) {
    Board board(input);
    Turn turn;
    Words words = output.line();
    if (words == Words(1, "impossible"))
        return !winning_turn(board).empty() ? "a king can win" : output.line().empty() ? "" : "expected nothing more";
    for (; !words.empty(); words = output.line()) {
        if (words.size() != 2 || words[0][0] == '0' || words[1][0] == '0') return "expected a row and a column";
        turn.push_back(Square(number(words[0]) - 1, number(words[1]) - 1));
    }
    return wins(board, turn) ? "" : "these jumps do not take every piece by the rules";
}
