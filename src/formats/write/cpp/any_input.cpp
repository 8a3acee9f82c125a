// The problem has no validator, so this one takes every input. Replace it.
int main() { return 42; }
