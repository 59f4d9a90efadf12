#include "common.h"

static long seed = 12345;

static long next_random(long limit) {
    seed = (seed * 1103515245 + 12345) % 2147483648;
    return seed / 256 % limit;
}

static long step(const long *old, long *new, long n) {
    long alive = 0;
    for (long y = 1; y < n - 1; y++)
        for (long x = 1; x < n - 1; x++) {
            long at = y * n + x;
            long around = old[at - n - 1] + old[at - n] + old[at - n + 1] + old[at - 1] + old[at + 1] +
                          old[at + n - 1] + old[at + n] + old[at + n + 1];
            new[at] = around == 3 || (around == 2 && old[at] == 1);
            alive += new[at];
        }
    return alive;
}

int main(void) {
    long n = read_int(), *a = new_array(n * n), *b = new_array(n * n), total = 0;
    for (long i = 0; i < n * n; i++)
        a[i] = next_random(2);
    for (long i = 0; i < 500; i++) {
        total += step(a, b, n);
        total += step(b, a, n);
    }
    print_int(total);
}
