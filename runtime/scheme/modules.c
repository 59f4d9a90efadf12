/* The list of modules, which loader.c fills, and the collector and the stack map lookup read. */
#include "modules.h"

#include "heap_limit.h"

#include <stdlib.h>

struct scheme_module_list cutaway_scheme_modules;

void cutaway_append_module(struct scheme_module *module) {
    struct scheme_module_list *modules = &cutaway_scheme_modules;
    if (modules->count == modules->capacity) {
        modules->capacity = 2 * modules->capacity + 16;
        modules->items = realloc(modules->items, modules->capacity * sizeof *modules->items);
        if (!modules->items)
            cutaway_raise_out_of_memory(NULL, modules->capacity * sizeof *modules->items);
    }
    modules->items[modules->count++] = module;
}
