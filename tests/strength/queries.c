// ADD adds r to a[l], and ASK prints the sum from l to r. Wrong: sums in an int. Slow: adds up each range.
#include <stdio.h>
long long a[200001], tree[200001];
int n, q;
void add(int i, long long x) { for (a[i] += x; i <= n; i += i & -i) tree[i] += x; }
long long prefix(int i) { return i ? tree[i] + prefix(i & (i - 1)) : 0; }
int main(void) {
    char op[4];
    scanf("%d %d", &n, &q);
    for (int i = 1, x; i <= n; i++) scanf("%d", &x), add(i, x);
    for (int l, r; q--;) {
        scanf("%s %d %d", op, &l, &r);
        if (op[1] == 'D') { add(l, r); continue; }
        long long sum = 0;
        if (SLOW) while (l <= r) sum += a[l++]; else sum = prefix(r) - prefix(l - 1);
        printf("%lld\n", WRONG ? (int)sum : sum);
    }
}
