// Called with the input, the answer and a folder for feedback. The output is on standard input.
int main(int count, char **paths) {
    if (count < 4) return 1;
    Text input(fopen(paths[1], "rb")), answer(fopen(paths[2], "rb")), output(stdin);
    std::string why = fault(input, output, answer);
    if (FILE *feedback = fopen((std::string(paths[3]) + "/judgemessage.txt").c_str(), "w")) fputs(why.c_str(), feedback);
    return why.empty() ? 42 : 43;
}
