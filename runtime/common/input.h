/* Line input: from standard input or, in a session, from the REPL process, which owns that stream. */
#pragma once

#include "base.h"

/* Stores at most `capacity` bytes of the next line in `line`. Returns their count, LINE_END_OF_INPUT or
 * LINE_INTERRUPTED. */
long cutaway_read_line(char *line, size_t capacity);

/* If set, supplies the lines instead of standard input, with the contract of `cutaway_read_line`. */
extern long (*cutaway_line_hook)(char *line, size_t capacity);
