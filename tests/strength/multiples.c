// The multiples of k from l to r. Wrong: rounds -1 / k up, when l is 0. Slow: steps through them.
#include <stdio.h>
int main(void) {
    long long l, r, k;
    scanf("%lld %lld %lld", &l, &r, &k);
    volatile long long count = 0;
    if (SLOW) for (long long x = (l + k - 1) / k * k; x <= r; x += k) count++;
    else count = WRONG ? r / k - (l - 1) / k : r / k - (l + k - 1) / k + 1;
    printf("%lld\n", count);
}
