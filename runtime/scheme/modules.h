/* The loaded object files of compiled Scheme, with the tables that the compiler emits for each. */
#pragma once

#include "call_sites.h"
#include "values.h"

struct stack_map {
    uint32_t frame_words; /* the frame's size, without the return address */
    uint32_t slots_index; /* an index into the module's `slots` */
};

struct scheme_module {
    struct module module;
    const struct stack_map *stack_maps; /* one for each call site */
    const uint32_t *slots;              /* for each stack map: a count, then that many indices of live slots */
    value *globals;                     /* roots of every collection; they end at `literals` */
    value *literals, *literals_end;     /* static objects; stores into them go through the write barrier */
    const char *symbol_names;           /* a symbol placeholder holds an offset into this */
    struct scheme_module *library;
};

extern INTERNAL struct scheme_module_list {
    struct scheme_module **items; /* in load order, so the library is first */
    size_t count, capacity;
} cutaway_scheme_modules;

INTERNAL void cutaway_append_module(struct scheme_module *module);
