#include "common.h"

static long count_primes(long *composite, long n) {
    for (long i = 0; i <= n; i++)
        composite[i] = 0;
    long count = 0;
    for (long i = 2; i <= n; i++)
        if (composite[i] == 0) {
            count++;
            for (long j = i * i; j <= n; j += i)
                composite[j] = 1;
        }
    return count;
}

int main(void) {
    long n = read_int(), *composite = new_array(n + 1), total = 0;
    for (; n > 0; n -= 25)
        total += count_primes(composite, n);
    print_int(total);
}
