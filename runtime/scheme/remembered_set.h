/* The remembered set: the slots outside the nursery that may point into it. */
#pragma once

#include "values.h"

/* The entries end at the context's `remembered_next`. */
extern INTERNAL value **cutaway_remembered_set;

/* Called when the set is full or not yet allocated: removes duplicates, and doubles the capacity if half remain. */
INTERNAL void cutaway_grow_remembered_set(void);
