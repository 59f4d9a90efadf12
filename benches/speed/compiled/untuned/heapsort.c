#include "../common.h"

static void sift(long *a, long root, long end) {
    while (root * 2 + 1 < end) {
        long child = root * 2 + 1;
        if (child + 1 < end && a[child] < a[child + 1])
            child++;
        if (a[root] >= a[child])
            break;
        long held = a[root];
        a[root] = a[child];
        a[child] = held;
        root = child;
    }
}

int main(void) {
    long n = read_int(), *a = new_array(n), seed = 7, sum = 0;
    for (long i = 0; i < n; i++)
        a[i] = seed = seed * 48271 % 2147483647;
    for (long i = n / 2; i > 0; i--)
        sift(a, i - 1, n);
    for (long i = n - 1; i > 0; i--) {
        long top = a[0];
        a[0] = a[i];
        a[i] = top;
        sift(a, 0, i);
    }
    for (long i = 0; i < n; i++)
        sum = sum * 31 + a[i];
    print_int(sum);
}
