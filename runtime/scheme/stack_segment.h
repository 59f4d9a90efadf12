/* A captured continuation is a linked list of stack segments, terminated by #f. continuations.c creates them. */
#pragma once

#include "values.h"

struct stack_segment {
    value header, next;
    value frames[]; /* whole frames, innermost first */
};

static inline struct stack_segment *get_segment(value continuation) {
    return (struct stack_segment *)get_words(continuation);
}

static inline value *get_segment_end(struct stack_segment *segment) {
    return &segment->next + (segment->header >> LENGTH_SHIFT);
}
