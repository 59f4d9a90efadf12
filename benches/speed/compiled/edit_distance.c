#include "common.h"

static long seed = 12345;

static long next_random(long limit) {
    seed = (seed * 1103515245 + 12345) % 2147483648;
    return seed / 256 % limit;
}

static long min(long a, long b) {
    return a < b ? a : b;
}

static long *word(long n) {
    long *letters = new_array(n);
    for (long i = 0; i < n; i++)
        letters[i] = next_random(4);
    return letters;
}

static long distance(const long *a, const long *b, long n) {
    long *above = new_array(n + 1), *row = new_array(n + 1);
    for (long j = 0; j <= n; j++)
        above[j] = j;
    for (long i = 1; i <= n; i++) {
        row[0] = i;
        for (long j = 1; j <= n; j++) {
            long cost = a[i - 1] == b[j - 1] ? 0 : 1;
            row[j] = min(min(above[j] + 1, row[j - 1] + 1), above[j - 1] + cost);
        }
        long *t = above;
        above = row;
        row = t;
    }
    return above[n];
}

int main(void) {
    long n = read_int(), *first = word(n);
    print_int(distance(first, word(n), n));
}
