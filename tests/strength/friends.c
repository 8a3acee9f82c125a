// The groups of friends, from a matrix. Wrong: misses one who has no friend. Slow: Warshall's closure.
#include <stdio.h>
int n, a[1200][1200], seen[1200];
int visit(int u) {
    int size = seen[u] = 1;
    for (int v = 0; v < n; v++) if (a[u][v] && !seen[v]) size += visit(v);
    return size;
}
int main(void) {
    scanf("%d", &n);
    for (int u = 0; u < n; u++) for (int v = 0; v < n; v++) getchar(), a[u][v] = getchar() - '0';
    for (int k = 0; SLOW && k < n; k++)
        for (int u = 0; u < n; u++) for (int v = 0; v < n; v++) if (a[u][k] && a[k][v]) a[u][v] = 1;
    int groups = 0;
    for (int u = 0; u < n; u++) if (!seen[u]) groups += visit(u) > WRONG;
    printf("%d\n", groups);
}
