/* Conversions between Scheme strings, which store a code point in four bytes, and UTF-8. */
#pragma once

#include "values.h"

/* Invalid bytes decode to U+FFFD. `text` must not point into the Scheme heap. */
value cutaway_decode_string(const char *text, size_t length);
/* Returns NUL-terminated UTF-8, which the caller frees. */
char *cutaway_make_c_string(value string);
