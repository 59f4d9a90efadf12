#include "common.h"

static long seed = 12345;

static long next_random(long limit) {
    seed = (seed * 1103515245 + 12345) % 2147483648;
    return seed / 256 % limit;
}

int main(void) {
    long items = read_int(), capacity = 10 * items, *best = new_array(capacity + 1);
    for (long item = 0; item < items; item++) {
        long weight = 1 + next_random(100), value = next_random(1000);
        for (long room = capacity; room >= weight; room--) {
            long with = best[room - weight] + value;
            if (with > best[room])
                best[room] = with;
        }
    }
    print_int(best[capacity]);
}
