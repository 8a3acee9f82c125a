// An input validator, written by inp2out from the problem's input_format and constraints.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <iostream>
#include <string>
#include <utility>
#include <vector>
#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

// A whole number of any size. Up to SMALL it is `value`. Beyond that, `value` is its sign.
const long long SMALL = 4000000000000000000LL;
typedef std::vector<int> Digits;  // The lowest first, with no leading zero.
struct Num {
    long long value;
    Digits big;
    Num(long long small = 0) : value(small) {}
};

Digits digits_of(const Num &a) {
    Digits digits = a.big;
    if (digits.empty())
        for (long long rest = a.value < 0 ? -a.value : a.value; rest > 0; rest /= 10) digits.push_back(int(rest % 10));
    return digits;
}

// Carries and borrows. The number must not be negative.
void settle(Digits &digits) {
    int carry = 0;
    for (size_t i = 0; i < digits.size() || carry > 0; i++) {
        if (i == digits.size()) digits.push_back(0);
        int sum = digits[i] + carry;
        digits[i] = (sum % 10 + 10) % 10;
        carry = (sum - digits[i]) / 10;
    }
    while (!digits.empty() && digits.back() == 0) digits.pop_back();
}

Num from_digits(bool is_negative, Digits digits) {
    settle(digits);
    unsigned long long size = 0;
    for (size_t i = digits.size(); i-- > 0;) size = size * 10 + digits[i];
    Num a(1);
    if (digits.size() <= 19 && size <= (unsigned long long)SMALL) a.value = (long long)size;
    else a.big = digits;
    if (is_negative) a.value = -a.value;
    return a;
}

Num from_text(bool is_negative, const std::string &text) {
    if (text.size() <= 18) {
        long long size = 0;
        for (char digit : text) size = size * 10 + (digit - '0');
        return is_negative ? -size : size;
    }
    Digits digits;
    for (size_t i = text.size(); i-- > 0;) digits.push_back(text[i] - '0');
    return from_digits(is_negative, digits);
}
#define BIG(is_negative, text) ([]() -> const Num & { static const Num a = from_text(is_negative, text); return a; }())

bool is_less(const Digits &a, const Digits &b) {
    if (a.size() != b.size()) return a.size() < b.size();
    return std::lexicographical_compare(a.rbegin(), a.rend(), b.rbegin(), b.rend());
}

bool operator<(const Num &a, const Num &b) {
    if ((a.big.empty() && b.big.empty()) || (a.value < 0) != (b.value < 0)) return a.value < b.value;
    return a.value < 0 ? is_less(b.big, a.big) : is_less(a.big, b.big);
}
bool operator==(const Num &a, const Num &b) { return a.value == b.value && a.big == b.big; }
bool operator!=(const Num &a, const Num &b) { return !(a == b); }
bool operator<=(const Num &a, const Num &b) { return !(b < a); }
bool operator>=(const Num &a, const Num &b) { return !(a < b); }

Num operator+(const Num &a, const Num &b) {
    if (a.big.empty() && b.big.empty() && a.value + b.value <= SMALL && a.value + b.value >= -SMALL) return a.value + b.value;
    Digits first = digits_of(a), second = digits_of(b);
    if (is_less(first, second)) return b + a;
    for (size_t i = 0; i < second.size(); i++) first[i] += (a.value < 0) == (b.value < 0) ? second[i] : -second[i];
    return from_digits(a.value < 0, first);
}

Num operator-(const Num &a, Num b) {
    b.value = -b.value;
    return a + b;
}

Num operator*(const Num &a, const Num &b) {
    if (a.big.empty() && b.big.empty() && std::fabs(double(a.value) * double(b.value)) < 3e18) return a.value * b.value;
    Digits first = digits_of(a), second = digits_of(b), product(first.size() + second.size());
    for (size_t i = 0; i < first.size(); i++)
        for (size_t j = 0; j < second.size(); j++) product[i + j] += first[i] * second[j];
    return from_digits((a.value < 0) != (b.value < 0), product);
}

// It rounds down, and `b` is positive.
Num operator/(const Num &a, const Num &b) {
    if (a.value < 0) return Num(-1) - (Num(-1) - a) / b;
    if (a.big.empty() && b.big.empty()) return a.value / b.value;
    Digits digits = digits_of(a);
    Num rest;
    for (size_t i = digits.size(); i-- > 0;) {
        rest = rest * 10 + digits[i];
        for (digits[i] = 0; rest >= b; digits[i]++) rest = rest - b;
    }
    return from_digits(false, digits);
}

Num magnitude(const Num &a) { return a.value < 0 ? Num(0) - a : a; }
Num least(const Num &a, const Num &b) { return a < b ? a : b; }
Num most(const Num &a, const Num &b) { return a < b ? b : a; }

// It stops growing at 1200 digits, which nothing else in its comparison comes near.
Num power(const Num &base, const Num &exponent) {
    if (exponent.value <= 0) return exponent.value == 0 ? 1 : 0;
    bool is_odd = (exponent.big.empty() ? exponent.value : exponent.big[0]) % 2 == 1;
    Num result = 1, square = magnitude(base);
    for (long long rest = least(exponent, 4096).value; rest > 0; rest /= 2) {
        if (rest % 2 == 1) result = result * square;
        if (square.big.size() > 1200) {
            result = square;
            break;
        }
        if (rest > 1) square = square * square;
    }
    return base.value < 0 && is_odd ? Num(0) - result : result;
}
