/* mini's arrays. An array value is a pointer to a handle. */
#pragma once

#include "base.h"

/* The handle. Compiled code loads both fields directly. After a deletion both are permanently zero. */
struct array {
    long length;
    long *elements;
};

/* Writes `array`, which may be NULL or deleted, to `stream`, with at most MAX_DISPLAYED_ELEMENTS elements. */
void cutaway_describe_array(FILE *stream, const struct array *array);
