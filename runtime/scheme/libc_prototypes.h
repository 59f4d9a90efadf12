/* The result types of the C library's functions. build.rs generates the table from libc_headers.h. */
#pragma once

#include "base.h"

struct prototype {
    char name[PROTOTYPE_NAME_CAPACITY];
    char type_code;
};

/* The table is sorted by function name. */
extern const struct prototype cutaway_libc_prototypes[];
extern const size_t cutaway_libc_prototype_count;
