/* `bishop`, right unless STANDS_STILL is defined. It prefers other paths than inp2out does. */
#include <stdio.h>
#include <stdlib.h>

static int is_move(int a, int x, int b, int y) { return a != b && abs(a - b) == abs(x - y); }

int main(void) {
    int cases, x, y;
    char a, b;
    for (scanf("%d", &cases); cases-- && scanf(" %c %d %c %d", &a, &x, &b, &y) == 4;) {
        int middle = 63;
        while (middle >= 0 && !(is_move(a, x, 'A' + middle / 8, 1 + middle % 8) && is_move('A' + middle / 8, 1 + middle % 8, b, y))) middle--;
#ifdef STANDS_STILL
        if (a == b && x == y) printf("1 %c %d %c %d\n", a, x, b, y);
        else
#endif
        if (middle >= 0) printf("2 %c %d %c %d %c %d\n", a, x, 'A' + middle / 8, 1 + middle % 8, b, y);
        else if (is_move(a, x, b, y)) printf("1 %c %d %c %d\n", a, x, b, y);
        else puts("Impossible");
    }
    return 0;
}
