#include "common.h"

static bool is_safe(const long *columns, long row, long column) {
    for (long r = 0; r < row; r++) {
        long c = columns[r];
        if (c == column || c - column == row - r || column - c == row - r)
            return false;
    }
    return true;
}

static long place(long *columns, long n, long row) {
    if (row == n)
        return 1;
    long count = 0;
    for (long column = 0; column < n; column++)
        if (is_safe(columns, row, column)) {
            columns[row] = column;
            count += place(columns, n, row + 1);
        }
    return count;
}

int main(void) {
    long n = read_int();
    print_int(place(new_array(n), n, 0));
}
