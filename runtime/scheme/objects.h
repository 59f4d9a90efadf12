/* Allocates objects from C. Any allocation may move every object; see `ROOT`. */
#pragma once

#include "context.h"

/* Returns a tagged object of a raw `type`, whose contents the caller initializes. The caller may then truncate it
 * by storing a header with a smaller length. */
value cutaway_make_raw_object(object_type type, size_t length);
value cutaway_make_flonum(double number);
