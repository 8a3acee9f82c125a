// The pairs of equal numbers. Wrong: counts them in an int. Slow: a quicksort around the first number.
#include <stdio.h>
#include <stdlib.h>
int a[200000];
int compare(const void *x, const void *y) { return *(int *)x - *(int *)y; }
void quicksort(int low, int high) {
    while (low < high) {
        int i = low, j = high, pivot = a[low];
        while (i <= j) {
            while (a[i] < pivot) i++;
            while (a[j] > pivot) j--;
            if (i <= j) { int kept = a[i]; a[i++] = a[j]; a[j--] = kept; }
        }
        quicksort(low, j);
        low = i;
    }
}
int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", a + i);
    if (SLOW) quicksort(0, n - 1); else qsort(a, n, sizeof *a, compare);
    long long pairs = 0;
    for (int i = 1, run = 0; i < n; i++) pairs += run = a[i] == a[i - 1] ? run + 1 : 0;
    printf("%lld\n", WRONG ? (int)pairs : pairs);
}
