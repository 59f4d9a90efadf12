/* What mini has built in. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static inline long read_int(void) {
    long n;
    if (scanf("%ld", &n) != 1)
        exit(1);
    return n;
}

static inline void print_int(long n) {
    printf("%ld\n", n);
}

static inline long *new_array(long length) {
    return calloc(length, sizeof(long));
}
