int main() {
    Text input(stdin);
    fputs(solve(input).c_str(), stdout);
}
