// One value of a column: a number, or a string with its length.
struct Cell {
    Num number;
    std::string text;
    long long line;
};
bool operator<(const Cell &a, const Cell &b) { return a.text != b.text ? a.text < b.text : a.number < b.number; }
bool operator==(const Cell &a, const Cell &b) { return a.text == b.text && a.number == b.number; }
typedef std::vector<Cell> Column;
typedef std::vector<Column> Table;

bool holds_sorted(const Table &table) { return std::is_sorted(table[0].begin(), table[0].end()); }

bool holds_equal(const Table &table) {
    for (const Cell &cell : table[0])
        if (!(cell == table[0][0])) return false;
    return true;
}

bool holds_distinct(const Table &table) {
    auto is_before = [&](size_t a, size_t b) -> bool {
        for (const Column &column : table)
            if (!(column[a] == column[b])) return column[a] < column[b];
        return false;
    };
    std::vector<size_t> rows;
    for (size_t row = 0; row < table[0].size(); row++) rows.push_back(row);
    std::sort(rows.begin(), rows.end(), is_before);
    for (size_t i = 1; i < rows.size(); i++)
        if (!is_before(rows[i - 1], rows[i])) return false;
    return true;
}

bool holds_permutation(const Table &table) {
    for (const Cell &cell : table[0])
        if (!(cell.number >= 1 && cell.number <= (long long)table[0].size())) return false;
    return holds_distinct(table);
}

// Each line is a row.
bool holds_symmetric(const Table &table) {
    const Column &cells = table[0];
    size_t size = size_t(std::sqrt(double(cells.size())) + 0.5);
    if (size * size != cells.size()) return false;
    for (size_t i = 1; i < cells.size(); i++)
        if ((cells[i].line != cells[i - 1].line) != (i % size == 0) || !(cells[i] == cells[i % size * size + i / size])) return false;
    return true;
}

// Each string is a row.
bool holds_symmetric_strings(const Table &table) {
    const Column &rows = table[0];
    for (size_t i = 0; i < rows.size(); i++) {
        if (rows[i].text.size() != rows.size()) return false;
        for (size_t j = 0; j < i; j++)
            if (rows[i].text[j] != rows[j].text[i]) return false;
    }
    return true;
}

// The ends of the edges are known to be from 1 to `vertices`.
bool holds_connected(const Table &table, const Num &vertices) {
    if (vertices <= 1) return true;
    if (vertices >= (long long)table[0].size() + 2) return false;
    std::vector<size_t> parent;
    for (long long vertex = 0; vertex <= vertices.value; vertex++) parent.push_back(size_t(vertex));
    long long components = vertices.value;
    for (size_t row = 0; row < table[0].size(); row++) {
        size_t ends[2] = {size_t(table[0][row].number.value), size_t(table[1][row].number.value)};
        for (size_t &end : ends)
            while (parent[end] != end) {
                parent[end] = parent[parent[end]];
                end = parent[end];
            }
        if (ends[0] != ends[1]) components--;
        parent[ends[0]] = ends[1];
    }
    return components == 1;
}

bool holds_tree(const Table &table, const Num &vertices) {
    return vertices == (long long)table[0].size() + 1 && holds_connected(table, vertices);
}

bool holds_path(const Table &table, const Num &vertices) {
    if (!holds_tree(table, vertices)) return false;
    std::vector<int> degrees(table[0].size() + 2);
    for (const Column &column : table)
        for (const Cell &end : column)
            if (++degrees[size_t(end.number.value)] > 2) return false;
    return true;
}

bool holds_simple(Table table) {
    for (size_t row = 0; row < table[0].size(); row++) {
        if (table[0][row] == table[1][row]) return false;
        if (table[1][row] < table[0][row]) std::swap(table[0][row], table[1][row]);
    }
    return holds_distinct(table);
}

bool holds_acyclic(const Table &table) {
    std::vector<Num> names;
    for (const Column &column : table)
        for (const Cell &end : column) names.push_back(end.number);
    std::sort(names.begin(), names.end());
    auto vertex = [&](const Cell &end) { return size_t(std::lower_bound(names.begin(), names.end(), end.number) - names.begin()); };
    std::vector<std::vector<size_t> > next(names.size());
    std::vector<size_t> entering(names.size()), order;
    for (size_t row = 0; row < table[0].size(); row++) {
        next[vertex(table[0][row])].push_back(vertex(table[1][row]));
        entering[vertex(table[1][row])]++;
    }
    for (size_t start = 0; start < names.size(); start++)
        if (entering[start] == 0) order.push_back(start);
    for (size_t i = 0; i < order.size(); i++)
        for (size_t end : next[order[i]])
            if (--entering[end] == 0) order.push_back(end);
    return order.size() == names.size();
}
