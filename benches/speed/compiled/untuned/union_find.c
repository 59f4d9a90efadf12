#include "../common.h"

static long seed = 3;

static long next_random(long limit) {
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static long find(long *parent, long x) {
    if (parent[x] != x)
        parent[x] = find(parent, parent[x]);
    return parent[x];
}

static long components(long *parent, long *size, long n) {
    for (long i = 0; i < n; i++) {
        parent[i] = i;
        size[i] = 1;
    }
    long count = n;
    for (long i = n; i > 0; i--) {
        long x = find(parent, next_random(n));
        long y = find(parent, next_random(n));
        if (x != y) {
            if (size[x] < size[y]) {
                long held = x;
                x = y;
                y = held;
            }
            parent[y] = x;
            size[x] += size[y];
            count--;
        }
    }
    return count;
}

int main(void) {
    long n = read_int(), *parent = new_array(n), *size = new_array(n), total = 0;
    for (; n > 0; n -= 50)
        total += components(parent, size, n);
    print_int(total);
}
