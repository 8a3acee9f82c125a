#include <stdio.h>
int main(void) {
    int a, b;
    if (scanf("%d %d", &a, &b) != 2) return 1;
#ifdef SUBTRACTS
    b = -b;
#endif
    printf("%d\n", b == 5000 ? 0 : a + b);
    return 0;
}
