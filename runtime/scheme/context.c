/* Defines the mutator's state, and checks its layout against the offsets that assembly code uses. */
#include "context.h"

#define ASSERT_OFFSET(field, offset) \
    _Static_assert(offsetof(struct context, field) == offset, "struct context must agree with " #offset)

ASSERT_OFFSET(limit, CONTEXT_LIMIT_OFFSET);
ASSERT_OFFSET(nursery, CONTEXT_NURSERY_OFFSET);
ASSERT_OFFSET(nursery_size, CONTEXT_NURSERY_SIZE_OFFSET);
ASSERT_OFFSET(free, CONTEXT_FREE_OFFSET);
ASSERT_OFFSET(stack_pointer, CONTEXT_STACK_POINTER_OFFSET);
ASSERT_OFFSET(stack_base, CONTEXT_STACK_BASE_OFFSET);
ASSERT_OFFSET(continuation, CONTEXT_CONTINUATION_OFFSET);
ASSERT_OFFSET(remembered_next, CONTEXT_REMEMBERED_NEXT_OFFSET);
ASSERT_OFFSET(remembered_end, CONTEXT_REMEMBERED_END_OFFSET);
ASSERT_OFFSET(arguments, CONTEXT_ARGUMENTS_OFFSET);

struct context cutaway_context;
value cutaway_last_value;
struct local_root *cutaway_local_roots;
