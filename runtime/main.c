/* The entry point of a standalone executable. The REPL's worker has its own `main`. */
#include "runtime.h"

long entry(void);

/* `entry` prints the program's value, and a run-time error exits with status 1 without returning here. */
int main(void) {
    cutaway_run(entry);
    return cutaway_exit_status < 0 ? 0 : cutaway_exit_status;
}
