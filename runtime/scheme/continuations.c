/* `call/cc` moves the stack's frames to the heap, as stack segments that are restored one at a time.
 *
 *     before    stack: h g f                 continuation: ─▶ [e d] ─▶ #f
 *     after     stack:                       continuation: ─▶ [h g] ─▶ [f] ─▶ [e d] ─▶ #f
 *
 * A return from the empty stack copies one segment back (the underflow handler in scheme_stubs.s). Segments are
 * immutable, so they can be shared and re-entered, and a capture copies only the frames pushed or restored since the
 * previous one. After Hieb, Dybvig and Bruggeman, "Representing control in the presence of first-class
 * continuations", 1990. */
#include "continuations.h"

#include "generations.h"
#include "stack_maps.h"
#include "stack_segment.h"

/* A segment ends with the frame that brings it to this size. */
#define SEGMENT_WORDS 12
#define SEGMENT_HEADER_WORDS (sizeof(struct stack_segment) / sizeof(value))

size_t cutaway_capture_count;

/* Copies frames from `*top` into `segment`, and advances `*top`. Returns the address after the segment. */
static struct stack_segment *fill_segment(struct stack_segment *segment, const value **top, const value *base) {
    const value *start = *top, *end = start;
    do
        end += 1 + find_frame_layout(*end)->word_count;
    while (end < base && end - start < SEGMENT_WORDS);
    segment->header = encode_header(TYPE_STACK_SEGMENT, 1 + (end - start));
    /* `volatile` stops the C compiler from turning the loop into a `memcpy` call, which is slower for so few words. */
    volatile value *copy = segment->frames;
    while (start < end)
        *copy++ = *start++;
    *top = end;
    return (struct stack_segment *)copy;
}

value cutaway_move_frames_to_heap(value receiver) {
    struct context *context = &cutaway_context;
    const value *top = context->stack_pointer, *base = context->stack_base;
    ROOT(receiver);
    size_t word_count = base - top, max_segment_count = word_count / SEGMENT_WORDS + 1;
    struct stack_segment *first =
        (struct stack_segment *)allocate_words(word_count + max_segment_count * SEGMENT_HEADER_WORDS);

    for (struct stack_segment *segment = first, *next; top < base; segment = next) {
        next = fill_segment(segment, &top, base);
        segment->next = top < base ? (value)next + TAG_OBJECT : context->continuation;
    }
    context->continuation = (value)first + TAG_OBJECT;
    cutaway_capture_count++;
    return receiver;
}
