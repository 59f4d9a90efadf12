#include "../common.h"

static long partitions(long n, long largest) {
    if (n == 0)
        return 1;
    long count = 0;
    for (long part = largest < n ? largest : n; part > 0; part--)
        count += partitions(n - part, part);
    return count;
}

int main(void) {
    long n = read_int();
    print_int(partitions(n, n));
}
