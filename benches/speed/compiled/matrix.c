#include "common.h"

static void multiply(const long *a, const long *b, long *product, long n) {
    for (long i = 0; i < n; i++)
        for (long j = 0; j < n; j++) {
            long sum = 0;
            for (long k = 0; k < n; k++)
                sum += a[i * n + k] * b[k * n + j];
            product[i * n + j] = sum % 1000003;
        }
}

int main(void) {
    long n = read_int(), *a = new_array(n * n), *b = new_array(n * n);
    for (long i = 0; i < n * n; i++)
        a[i] = i % 17;
    for (long round = 0; round < 30; round++) {
        multiply(a, a, b, n);
        multiply(b, b, a, n);
    }
    print_int(a[n + 1]);
}
