int main() {
    Text input(stdin);
    return is_legal(input) && input.line().empty() ? 42 : 43;
}
