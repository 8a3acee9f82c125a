// The largest sum of a segment that is not empty. Wrong: starts from 0. Slow: tries all segments.
#include <stdio.h>
long long a[200000];
int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%lld", a + i);
    long long best = WRONG ? 0 : a[0], sum = 0;
    for (int i = 0; i < n; i++) {
        if (SLOW) {
            sum = 0;
            for (int j = i; j < n; j++) if ((sum += a[j]) > best) best = sum;
        } else {
            sum = (sum > 0 ? sum : 0) + a[i];
            if (sum > best) best = sum;
        }
    }
    printf("%lld\n", best);
}
