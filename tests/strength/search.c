// How often p occurs in s. Wrong: misses occurrences that overlap. Slow: compares at each place.
#include <stdio.h>
#include <string.h>
char s[300001], p[300001];
int border[300001];
int main(void) {
    scanf("%s %s", s, p);
    int n = strlen(s), m = strlen(p), count = 0;
    for (int i = 0; SLOW && i + m <= n; i++) {
        int j = 0;
        while (j < m && s[i + j] == p[j]) j++;
        count += j == m;
    }
    for (int i = 1, k = 0; i < m; i++) {
        while (k && p[i] != p[k]) k = border[k];
        border[i + 1] = k += p[i] == p[k];
    }
    for (int i = 0, k = 0; !SLOW && i < n; i++) {
        while (k && s[i] != p[k]) k = border[k];
        if ((k += s[i] == p[k]) == m) count++, k = WRONG ? 0 : border[k];
    }
    printf("%d\n", count);
}
