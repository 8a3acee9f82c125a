// The sum does not fit in 32 bits.
#include <cstdio>

int main() {
    freopen("sum.inp", "r", stdin);
    freopen("sum.out", "w", stdout);
    int a, b;
    scanf("%d %d", &a, &b);
    printf("%d\n", (int)((long long)a + b));
}
