// The longest rising subsequence, in t cases. Wrong: lets equal numbers rise. Slow: clears all memory for each case.
#include <stdio.h>
#include <string.h>
int last[1000000];
int main(void) {
    int t, n, a;
    for (scanf("%d", &t); t--;) {
        int length = 0;
        if (SLOW) memset(last, 0, sizeof last);
        for (scanf("%d", &n); n--;) {
            scanf("%d", &a);
            int low = 0, high = length;
            while (low < high) {
                int middle = (low + high) / 2;
                if (last[middle] < a + WRONG) low = middle + 1; else high = middle;
            }
            last[low] = a;
            length += low == length;
        }
        printf("%d\n", length);
    }
}
