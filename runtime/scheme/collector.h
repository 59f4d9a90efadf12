/* The copying phase of a collection. Each function copies the live objects to `free`, and returns their end. */
#pragma once

#include "values.h"

/* A minor collection: the from-space is the nursery. */
INTERNAL value *cutaway_copy_young_objects(value *free);
/* A major collection: the from-space is the nursery and the `old_bytes` at `old`. It also marks reachable symbols. */
INTERNAL value *cutaway_copy_all_objects(value *free, const value *old, size_t old_bytes);
