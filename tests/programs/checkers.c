/* `checkers`, right unless one of IGNORES_KINGS, NEVER_RETURNS and SEARCHES_FROM_EACH is defined. */
#include <stdio.h>

#define N 512
static char board[N][N];
static int side, pieces, taken_by[N][N], turn[N * N], length, king;

static int can_land(int r, int c) {
    if (r < 0 || c < 0 || r >= side || c >= side) return 0;
#if defined IGNORES_KINGS
    return board[r][c] != 'o';
#elif defined NEVER_RETURNS
    return board[r][c] == '+';
#else
    return board[r][c] == '+' || r * N + c == king;
#endif
}

static void walk(int r, int c) {
    for (int way = 0; way < 4; way++) {
        int down = way & 1 ? -1 : 1, right = way & 2 ? -1 : 1;
        if (can_land(r + 2 * down, c + 2 * right) && board[r + down][c + right] == 'o' && taken_by[r + down][c + right] != king)
            taken_by[r + down][c + right] = king, walk(r + 2 * down, c + 2 * right);
    }
    turn[length++] = r * N + c;
}

static int is_whole(void) {
    static char used[N * N];
    int whole = length == pieces + 1;
    for (int at = 1; whole && at < length; at++) {
        int step = turn[at] > turn[at - 1] ? turn[at] - turn[at - 1] : turn[at - 1] - turn[at];
        int over = (turn[at] + turn[at - 1]) / 2;
        whole = (step == 2 * N - 2 || step == 2 * N + 2) && board[over / N][over % N] == 'o' && !used[over]++;
    }
    for (int at = 1; at < length; at++) used[(turn[at] + turn[at - 1]) / 2] = 0;
    return whole;
}

int main(void) {
    scanf("%d", &side);
    for (int r = 0; r < side; r++) scanf("%s", board[r]);
    for (int at = 0; at < side * N; at++) pieces += board[at / N][at % N] == 'o';
    for (int searches = 0; king < side * N; king++) {
        if (board[king / N][king % N] != 'K') continue;
        length = 0, walk(king / N, king % N);
        if (is_whole()) {
            while (length--) printf("%d %d\n", turn[length] / N + 1, turn[length] % N + 1);
            return 0;
        }
#ifndef SEARCHES_FROM_EACH
        /* There are two lattices, and two kings that can jump on one block each other. */
        if (length > 1 && ++searches > 8) break;
#endif
    }
    puts("impossible");
    return 0;
}
