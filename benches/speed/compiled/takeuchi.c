#include "common.h"

static long tak(long x, long y, long z) {
    return y < x ? tak(tak(x - 1, y, z), tak(y - 1, z, x), tak(z - 1, x, y)) : z;
}

int main(void) {
    long n = read_int();
    print_int(tak(3 * n, 2 * n, n));
}
