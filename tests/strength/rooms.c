// The largest room of a grid. Wrong: recurses too deep for its memory. Slow: clears its marks for each room.
#include <stdio.h>
#include <string.h>
char grid[1002][1002], seen[1002 * 1002], *cell = (char *)grid;
int queue[1000000], steps[] = {1, -1, 1002, -1002};
int recurse(int at) {
    int size = 1;
    cell[at] = '#';
    for (int k = 0; k < 4; k++) if (cell[at + steps[k]] == '.') size += recurse(at + steps[k]);
    return size;
}
int spread(int start) {
    int size = 1;
    if (SLOW) memset(seen, 0, sizeof seen);
    cell[queue[0] = start] = '#';
    for (int i = 0; i < size; i++)
        for (int k = 0; k < 4; k++) {
            int at = queue[i] + steps[k];
            if (cell[at] == '.' && !seen[at]) seen[at] = 1, cell[queue[size++] = at] = '#';
        }
    return size;
}
int main(void) {
    int r, c, best = 0;
    scanf("%d %d", &r, &c);
    for (int i = 1; i <= r; i++) scanf("%s", grid[i] + 1);
    for (int at = 0; at < 1002 * 1002; at++) {
        int size = cell[at] != '.' ? 0 : WRONG ? recurse(at) : spread(at);
        if (size > best) best = size;
    }
    printf("%d\n", best);
}
