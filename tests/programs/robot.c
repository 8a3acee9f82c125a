/* `robot`, right unless one of SWAPS_SIDES, FOUR_DIRECTIONS and BISECTS is defined. */
#include <stdio.h>

#define N 1504
static char cell[N][N], bank[N][N];
static int width, height, sums[3][N][N], stack[N * N];

/* Marks the walls, the frame included, that are joined to a cell of the frame. */
static void flood(int row, int column, int mark) {
    int size = 0;
    for (stack[size++] = row * N + column, bank[row][column] |= mark; size;) {
        int at = stack[--size];
        for (int way = 0; way < 9; way++) {
            int r = at / N + way / 3 - 1, c = at % N + way % 3 - 1;
#ifdef FOUR_DIRECTIONS
            if (way % 2 == 0) continue;
#endif
            if (r < 0 || c < 0 || cell[r][c] != '#' || bank[r][c] & mark) continue;
            bank[r][c] |= mark, stack[size++] = r * N + c;
        }
    }
}

static int count(int kind, int top, int left, int side) {
    int (*sum)[N] = sums[kind];
    return sum[top + side][left + side] - sum[top][left + side] - sum[top + side][left] + sum[top][left];
}

static int fits(int r, int c, int side) { return r + side <= height + 1 && c + side <= width + 1 && !count(0, r, c, side); }

static int is_cut;
static int touches(int r, int c, int side) { return is_cut || (count(1, r - 1, c - 1, side + 2) && count(2, r - 1, c - 1, side + 2)); }

/* The smallest side up to `most` that blocks; with `exact`, only `most` itself is tried. */
static int smallest(int most, int exact) {
    int best = 0;
    for (int r = 1; r <= height; r++)
        for (int c = 1, side = 0; c <= width; c++) {
            for (side -= side > 0; side < most && fits(r, c, side + 1);) side++;
            if (side > most) side = most;
            if (exact && side == most && touches(r, c, side)) return most;
            while (!exact && side && touches(r, c, side)) best = side, most = --side;
        }
    return best;
}

int main(void) {
#ifdef SWAPS_SIDES
    scanf("%d %d", &height, &width);
#else
    scanf("%d %d", &width, &height);
#endif
    for (int r = 1; r <= height; r++) scanf("%s", cell[r] + 1);
    for (int r = 2; r <= height + 1; r++) cell[r][0] = cell[height + 1 - r][width + 1] = '#';
    for (int c = 2; c <= width + 1; c++) cell[0][c] = cell[height + 1][width + 1 - c] = '#';
    flood(height + 1, 0, 1), flood(0, width + 1, 2);
    is_cut = bank[0][width + 1] == 3 || cell[1][1] == '#' || cell[height][width] == '#';
    cell[1][1] = cell[height][width] = '#';
    for (int kind = 0; kind < 3; kind++)
        for (int r = 0; r <= height + 1; r++)
            for (int c = 0; c <= width + 1; c++) {
                int (*sum)[N] = sums[kind], here = kind ? (bank[r][c] & kind) != 0 : cell[r][c] == '#';
                sum[r + 1][c + 1] = sum[r][c + 1] + sum[r + 1][c] - sum[r][c] + here;
            }
    int answer = 0;
#ifdef BISECTS
    for (int low = 1, high = width < height ? width : height; low <= high;) {
        int side = (low + high) / 2;
        if (smallest(side, 1)) answer = side, high = side - 1;
        else low = side + 1;
    }
#else
    answer = smallest(N, 0);
#endif
    answer ? printf("%d\n", answer) : puts("Impossible");
    return 0;
}
