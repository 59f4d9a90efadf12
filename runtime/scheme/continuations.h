/* The C part of `call/cc`. scheme_stubs.s switches the stack. */
#pragma once

#include "values.h"

/* The number of continuations captured so far. Each may hold return addresses into any loaded module. */
extern INTERNAL size_t cutaway_capture_count;

/* Prepends the stack's frames, of which there is at least one, to the context's continuation. Returns `receiver`,
 * which a collection may have moved. */
INTERNAL value cutaway_move_frames_to_heap(value receiver);
