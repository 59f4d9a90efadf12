#include "common.h"

static long seed = 12345;

static long next_random(long limit) {
    seed = (seed * 1103515245 + 12345) % 2147483648;
    return seed / 256 % limit;
}

static void sort(long *a, long n) {
    for (long i = 1; i < n; i++) {
        long value = a[i], j = i - 1;
        for (; j >= 0 && a[j] > value; j--)
            a[j + 1] = a[j];
        a[j + 1] = value;
    }
}

int main(void) {
    long n = read_int(), *a = new_array(n), hash = 0;
    for (long i = 0; i < n; i++)
        a[i] = next_random(1000000);
    sort(a, n);
    for (long i = 0; i < n; i++)
        hash = hash * 31 + a[i];
    print_int(hash);
}
