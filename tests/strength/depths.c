// The sum of the depths below vertex 1. Wrong: takes the lower end of an edge for the parent. Slow: climbs from each vertex.
#include <stdio.h>
int n, first[200001], next[400002], to[400002], parent[200001], depth[200001], queue[200001] = {1};
int main(void) {
    scanf("%d", &n);
    for (int e = 2; e < 2 * n; e += 2) {
        scanf("%d %d", to + e, to + e + 1);
        for (int k = e; k < e + 2; k++) next[k] = first[to[k ^ 1]], first[to[k ^ 1]] = k;
    }
    long long sum = 0;
    for (int i = 0, size = 1; i < size; i++) {
        int u = queue[i];
        if (SLOW) for (int v = u; v != 1; v = parent[v]) sum++; else sum += depth[u];
        for (int e = first[u]; e; e = next[e])
            if (WRONG ? to[e] > u : to[e] != parent[u]) parent[to[e]] = u, depth[queue[size++] = to[e]] = depth[u] + 1;
    }
    printf("%lld\n", sum);
}
