#include "common.h"

static long steps(long n) {
    long count = 0;
    for (; n != 1; count++)
        n = n % 2 == 0 ? n / 2 : 3 * n + 1;
    return count;
}

int main(void) {
    long limit = read_int(), longest = 0;
    for (long n = 1; n <= limit; n++) {
        long count = steps(n);
        if (count > longest)
            longest = count;
    }
    print_int(longest);
}
