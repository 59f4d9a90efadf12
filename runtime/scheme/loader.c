/* Registers a module of compiled Scheme when it is loaded, and unregisters it before it is unloaded. */
#include "continuations.h"
#include "entry.h"
#include "generations.h"
#include "modules.h"
#include "runtime.h"
#include "stack_maps.h"
#include "symbols.h"

/* The value of `cutaway_capture_count` when the newest module was registered. */
static size_t capture_count_at_load;

/* Replaces each symbol placeholder in the module's data by the interned symbol. */
static void resolve_symbols(const struct scheme_module *module) {
    for (value *word = module->globals; word < module->literals_end;
         word += is_raw_header(*word) ? count_object_words(*word) : 1)
        if ((*word & 0xff) == SCHEME_SYMBOL_PLACEHOLDER)
            *word = cutaway_intern_utf8(module->symbol_names + (*word >> TYPE_BITS));
}

static void load_module(struct scheme_module *module) {
    cutaway_append_module(module);
    resolve_symbols(module);
}

/* Each object file calls this from its .init_array. The library is not added to `cutaway_modules`, so that no error
 * is reported at one of its call sites. */
void cutaway_register_scheme(struct scheme_module *module) {
    if (!cutaway_scheme_modules.count) {
        cutaway_initialize_heap();
        cutaway_clear_layout_cache();
        load_module(module->library);
    }
    load_module(module);
    cutaway_register(&module->module);
    cutaway_launcher = cutaway_launch_scheme;
    capture_count_at_load = cutaway_capture_count;
}

/* Returns whether `newest` may be unloaded, which is false if a continuation may hold its return addresses. The
 * compiler has already established that nothing else refers to it. */
bool cutaway_unregister_scheme(const struct module *newest) {
    struct scheme_module_list *modules = &cutaway_scheme_modules;
    if (!modules->count || newest != &modules->items[modules->count - 1]->module)
        return true;
    if (cutaway_capture_count != capture_count_at_load)
        return false;
    modules->count--;
    cutaway_clear_layout_cache();
    return true;
}
