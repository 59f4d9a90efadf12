#include "common.h"

static bool is_prime(long n) {
    for (long d = 2; d * d <= n; d++)
        if (n % d == 0)
            return false;
    return true;
}

static long gcd(long a, long b) {
    return b == 0 ? a : gcd(b, a % b);
}

int main(void) {
    long limit = read_int(), total = 0;
    for (long n = 2; n <= limit; n++)
        total += is_prime(n) ? n : gcd(limit, n);
    print_int(total);
}
