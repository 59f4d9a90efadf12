/* Most errors are detected inside the library, whose source the user does not see. So the error's location is found
 * by walking the stack, and then the continuation, to the first call site in the user's code. */
#include "scheme_errors.h"

#include "context.h"
#include "errors.h"
#include "heap_limit.h"
#include "stack_maps.h"
#include "stack_segment.h"

#include <stdarg.h>

static const void *find_user_call(const value *top, const value *end) {
    for (value previous = 0; top < end; top += 1 + find_frame_layout(*top)->word_count) {
        if (*top != previous && cutaway_find_site((const void *)*top))
            return (const void *)*top;
        previous = *top;
    }
    return NULL;
}

static const void *find_innermost_user_call(void) {
    const void *call = find_user_call(cutaway_context.stack_pointer, cutaway_context.stack_base);
    for (value rest = cutaway_context.continuation; !call && is_pointer(rest); rest = get_segment(rest)->next)
        call = find_user_call(get_segment(rest)->frames, get_segment_end(get_segment(rest)));
    return call;
}

const struct call_site *cutaway_find_scheme_site(void) {
    return cutaway_find_site(find_innermost_user_call());
}

void cutaway_raise_scheme_error(const char *help, const char *format, ...) {
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    cutaway_raise_error(find_innermost_user_call(), help, "%s", message);
}

void cutaway_raise_scheme_interrupt(void) {
    cutaway_raise_interrupt(find_innermost_user_call());
}

void cutaway_raise_scheme_heap_limit_error(void) {
    cutaway_raise_heap_limit_error(find_innermost_user_call(),
                                   "check for data that grows without bound, or raise `--heap-limit`");
}

void cutaway_raise_scheme_out_of_memory(size_t byte_count) {
    cutaway_raise_out_of_memory(find_innermost_user_call(), byte_count);
}

/* Called by `cutaway_apply_procedure`. */
INTERNAL COLD_EXIT void cutaway_raise_argument_limit_error(void) {
    cutaway_raise_scheme_error("use `fold-left` or `reduce`", "apply: a call can have at most %d arguments",
                               MAX_ARGUMENTS - 1);
}
