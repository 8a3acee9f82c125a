// SUM: the largest sum of consecutive numbers among n, at least one of them taken.
#include <algorithm>
#include <cstdio>
#define TASK "SUM"

int main() {
    freopen(TASK ".INP", "r", stdin);
    freopen(TASK ".OUT", "w", stdout);
    int n;
    scanf("%d", &n);
    long long best = -1e18, endingHere = 0;
    for (long long number; n-- && scanf("%lld", &number) == 1;) {
        endingHere = std::max(endingHere, 0LL) + number;
        best = std::max(best, endingHere);
    }
    printf("%lld\n", best);
}
