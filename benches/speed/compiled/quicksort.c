#include "common.h"

static long seed = 12345;

static long next_random(long limit) {
    seed = (seed * 1103515245 + 12345) % 2147483648;
    return seed / 256 % limit;
}

static void sort(long *a, long low, long high) {
    if (low >= high)
        return;
    long pivot = a[(low + high) / 2], i = low, j = high;
    while (i <= j) {
        while (a[i] < pivot)
            i++;
        while (a[j] > pivot)
            j--;
        if (i <= j) {
            long t = a[i];
            a[i++] = a[j];
            a[j--] = t;
        }
    }
    sort(a, low, j);
    sort(a, i, high);
}

int main(void) {
    long n = read_int(), *a = new_array(n), hash = 0;
    for (long i = 0; i < n; i++)
        a[i] = next_random(1000000);
    sort(a, 0, n - 1);
    for (long i = 0; i < n; i++)
        hash = hash * 31 + a[i];
    print_int(hash);
}
