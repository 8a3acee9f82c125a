// SUM, with a mistake: the sum of two large numbers does not fit an `int`.
#include <iostream>

int main() {
    freopen("SUM.INP", "r", stdin);
    freopen("SUM.OUT", "w", stdout);
    unsigned a, b;
    std::cin >> a >> b;
    std::cout << int(a + b) << "\n";
}
