// Whether n is a prime. Wrong: takes 1 for one. Slow: tries each divisor below n, until one divides it.
#include <stdio.h>
int main(void) {
    long long n;
    scanf("%lld", &n);
    int is_prime = WRONG || n > 1;
    for (long long d = 2; is_prime && (SLOW ? d < n : d * d <= n); d++) is_prime = n % d != 0;
    puts(is_prime ? "YES" : "NO");
}
