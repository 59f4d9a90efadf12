#include "common.h"

static long seed = 12345;

static long next_random(long limit) {
    seed = (seed * 1103515245 + 12345) % 2147483648;
    return seed / 256 % limit;
}

static void sort(long *a, long *spare, long low, long high) {
    if (high - low < 2)
        return;
    long middle = (low + high) / 2, i = low, j = middle, k = low;
    sort(a, spare, low, middle);
    sort(a, spare, middle, high);
    while (i < middle && j < high)
        if (a[i] <= a[j])
            spare[k++] = a[i++];
        else
            spare[k++] = a[j++];
    while (i < middle)
        spare[k++] = a[i++];
    for (i = low; i < k; i++)
        a[i] = spare[i];
}

int main(void) {
    long n = read_int(), *a = new_array(n), hash = 0;
    for (long i = 0; i < n; i++)
        a[i] = next_random(1000000);
    sort(a, new_array(n), 0, n);
    for (long i = 0; i < n; i++)
        hash = hash * 31 + a[i];
    print_int(hash);
}
