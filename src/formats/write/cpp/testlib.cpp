// Called as testlib's checkers are: input, output, answer.
int main(int count, char **paths) {
    if (count < 4) return 3;
    Text input(fopen(paths[1], "rb")), output(fopen(paths[2], "rb")), answer(fopen(paths[3], "rb"));
    std::string why = fault(input, output, answer);
    fputs(why.c_str(), stderr);
    return why.empty() ? 0 : 1;
}
