#include "../common.h"

static void relax(long *distance, long n, long via) {
    for (long from = 0; from < n; from++)
        for (long to = 0; to < n; to++) {
            long detour = distance[from * n + via] + distance[via * n + to];
            if (detour < distance[from * n + to])
                distance[from * n + to] = detour;
        }
}

int main(void) {
    long n = read_int(), *distance = new_array(n * n), seed = 11, sum = 0;
    for (long i = 0; i < n * n; i++) {
        seed = seed * 48271 % 2147483647;
        distance[i] = seed % 10000 + 1;
    }
    for (long i = 0; i < n; i++)
        relax(distance, n, i);
    for (long i = 0; i < n * n; i++)
        sum += distance[i];
    print_int(sum);
}
