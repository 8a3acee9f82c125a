// The distance from 1 to n. Wrong: takes 10^12 for infinity. Slow: relaxes all edges until nothing changes.
#include <stdio.h>
int n, m, first[100001], next[400002], to[400002], weight[400002], best[262144];
long long distance[100001];
void offer(int place, int vertex) {
    for (best[place += 131072] = vertex; place /= 2;) {
        int x = best[2 * place], y = best[2 * place + 1];
        best[place] = distance[x] < distance[y] ? x : y;
    }
}
int main(void) {
    scanf("%d %d", &n, &m);
    for (int e = 2; e < 2 * m + 2; e += 2) {
        scanf("%d %d %d", to + e, to + e + 1, weight + e);
        weight[e + 1] = weight[e];
        for (int k = e; k < e + 2; k++) next[k] = first[to[k ^ 1]], first[to[k ^ 1]] = k;
    }
    for (int v = 0; v <= n; v++) distance[v] = v == 1 ? 0 : WRONG ? 1e12 : 1e18;
    for (int has_changed = SLOW; has_changed;) {
        has_changed = 0;
        for (int e = 2; e < 2 * m + 2; e++)
            if (distance[to[e ^ 1]] + weight[e] < distance[to[e]])
                distance[to[e]] = distance[to[e ^ 1]] + weight[e], has_changed = 1;
    }
    offer(1, 1);
    for (int u; (u = best[1]);) {
        offer(u, 0);
        for (int e = first[u]; e; e = next[e])
            if (distance[u] + weight[e] < distance[to[e]]) distance[to[e]] = distance[u] + weight[e], offer(to[e], to[e]);
    }
    printf("%lld\n", distance[n]);
}
