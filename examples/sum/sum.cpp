// SUM: the sum of two numbers.
#include <iostream>

int main() {
    freopen("SUM.INP", "r", stdin);
    freopen("SUM.OUT", "w", stdout);
    long long a, b;
    std::cin >> a >> b;
    std::cout << a + b << "\n";
}
