#ifdef _WIN32
#include <windows.h>
#endif

// Themis gives paths in UTF-8, which `fopen` on Windows cannot take.
FILE *open_in(const std::string &folder, const char *name) {
#ifdef _WIN32
    std::vector<wchar_t> path(folder.size() + 1024);
    MultiByteToWideChar(CP_UTF8, 0, (folder + name).c_str(), -1, path.data(), path.size());
    return _wfopen(path.data(), L"rb");
#else
    return fopen((folder + name).c_str(), "rb");
#endif
}

std::string take_path(Text &text) {
    size_t start = text.bytes.find_first_not_of("\r\n", text.at);
    if (start == text.bytes.npos) return "";
    text.at = text.bytes.find_first_of("\r\n", start);
    return text.bytes.substr(start, text.at - start);
}

// Standard input names the test's folder, and then the contestant's. The score comes last.
int main() {
    Text folders(stdin);
    std::string test = take_path(folders), work = take_path(folders);
    std::string why;
    for (const char *name : OUTPUT_FILES) {
        FILE *input_file = open_in(test, INPUT_FILE), *answer_file = open_in(test, name), *output_file = open_in(work, name);
        if (!input_file || !answer_file) return puts("cannot open the test"), 1;
        Text input(input_file), output(output_file), answer(answer_file);
        if (why.empty()) why = fault(input, output, answer);
    }
    printf("%s\n%s\n", why.empty() ? "right" : why.c_str(), why.empty() ? "1.00" : "0.00");
}
