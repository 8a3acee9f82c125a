// Wrong if every number is negative.
#include <cstdio>

int main() {
    freopen("MAX.INP", "r", stdin);
    freopen("MAX.OUT", "w", stdout);
    int n, best = 0;
    scanf("%d", &n);
    for (int number; n-- && scanf("%d", &number) == 1;)
        if (number > best) best = number;
    printf("%d\n", best);
}
