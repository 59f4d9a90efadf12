#include "common.h"

static long reversed(long n) {
    long result = 0;
    for (; n > 0; n /= 10)
        result = result * 10 + n % 10;
    return result;
}

static long digit_sum(long n) {
    return n == 0 ? 0 : n % 10 + digit_sum(n / 10);
}

int main(void) {
    long limit = read_int(), total = 0;
    for (long n = 1; n <= limit; n++)
        if (reversed(n) == n || digit_sum(n) % 7 == 0)
            total += n;
    print_int(total);
}
