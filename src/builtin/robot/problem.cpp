// robot. A square blocks exactly when it touches both banks: the walls joined to the left and
// bottom edges, and those joined to the top and right.

struct Maze {
    long width = 0, height = 0;
    Words rows;

    explicit Maze(Text &input) {
        Words header = input.line();
        if (header.size() == 2) width = number(header[0]), height = number(header[1]);
        while ((long)rows.size() < height && input.at < input.end) rows.push_back(input.cells());
    }
};

bool is_legal(Text &input) {
    Maze maze(input);
    for (const std::string &row : maze.rows)
        if ((long)row.size() != maze.width || row.find_first_not_of(".#") != row.npos) return false;
    return (long)maze.rows.size() == maze.height && std::min(maze.width, maze.height) >= 2 &&
           std::max(maze.width, maze.height) <= 1500;
}

// The cells that lie in or next to the bank along this row and this column.
std::vector<char> near_bank(const Maze &maze, long edge_row, long edge_column) {
    std::vector<char> is_near(maze.width * maze.height);
    std::vector<long> walls;
    auto reach = [&](long row, long column) {
        if (row < 0 || column < 0 || row >= maze.height || column >= maze.width) return;
        long cell = row * maze.width + column;
        if (!is_near[cell] && maze.rows[row][column] == '#') walls.push_back(cell);
        is_near[cell] = true;
    };
    for (long row = 0; row < maze.height; row++) reach(row, edge_column);
    for (long column = 0; column < maze.width; column++) reach(edge_row, column);
    while (!walls.empty()) {
        long row = walls.back() / maze.width, column = walls.back() % maze.width;
        walls.pop_back();
        for (int around = 0; around < 9; around++) reach(row + around / 3 - 1, column + around % 3 - 1);
    }
    return is_near;
}

std::string solve(Text &input) {
    const int NEVER = 1 << 20;
    Maze maze(input);
    std::vector<char> banks[] = {near_bank(maze, maze.height - 1, 0), near_bank(maze, 0, maze.width - 1)};
    // For each cell of a row, the smallest square ending there that is illegal, or touches each bank.
    std::vector<int> above[3], here[3];
    for (int kind = 0; kind < 3; kind++) above[kind] = here[kind] = std::vector<int>(maze.width + 1, kind ? NEVER : 1);
    int best = NEVER;
    bool is_cut_off = false, has_room = false;
    for (long row = 0, cell = 0; row < maze.height; row++, std::swap(above, here))
        for (long column = 0; column < maze.width; column++, cell++) {
            bool is_wall = maze.rows[row][column] == '#';
            bool hits[] = {is_wall || cell == 0 || cell == maze.width * maze.height - 1, banks[0][cell] != 0, banks[1][cell] != 0};
            for (int kind = 0; kind < 3; kind++)
                here[kind][column + 1] = hits[kind] ? 1 : 1 + std::min({here[kind][column], above[kind][column], above[kind][column + 1]});
            int side = std::max(here[1][column + 1], here[2][column + 1]);
            if (side < here[0][column + 1]) best = std::min(best, side);
            is_cut_off |= is_wall && hits[1] && hits[2];
            has_room |= !hits[0];
        }
    if (is_cut_off && has_room) best = 1;
    return best == NEVER ? "Impossible\n" : std::to_string(best) + "\n";
}
