/* A stack walk looks up every frame, so a cache replaces the binary search of each module's call sites. */
#include "stack_maps.h"

#include "errors.h"
#include "heap_limit.h"
#include "modules.h"

#include <stdlib.h>

#define INITIAL_CAPACITY 256

struct layout_cache cutaway_layout_cache;

/* `capacity` is a power of two. */
static void reset_cache(size_t capacity) {
    free(cutaway_layout_cache.entries);
    cutaway_layout_cache = (struct layout_cache){calloc(capacity, sizeof(struct frame_layout)), capacity - 1, 0};
    if (!cutaway_layout_cache.entries)
        cutaway_raise_out_of_memory(NULL, capacity * sizeof(struct frame_layout));
}

void cutaway_clear_layout_cache(void) {
    if (cutaway_layout_cache.count || !cutaway_layout_cache.entries)
        reset_cache(INITIAL_CAPACITY);
}

static struct frame_layout read_stack_map(value return_address) {
    for (size_t index = 0; index < cutaway_scheme_modules.count; index++) {
        const struct scheme_module *module = cutaway_scheme_modules.items[index];
        const struct call_site *site = cutaway_find_site_in_module(&module->module, (const void *)return_address);
        if (site) {
            struct stack_map map = module->stack_maps[site - module->module.sites];
            return (struct frame_layout){return_address, module->slots + map.slots_index, map.frame_words};
        }
    }
    cutaway_raise_error(NULL, NULL, "the program crashed: its stack holds a return address that has no stack map");
}

const struct frame_layout *cutaway_probe_layout_cache(value return_address) {
    struct layout_cache *cache = &cutaway_layout_cache;
    if (cache->count > cache->mask / 4)
        reset_cache(4 * (cache->mask + 1));
    for (size_t index = hash_return_address(return_address);; index++) {
        struct frame_layout *layout = &cache->entries[index & cache->mask];
        if (!layout->return_address) {
            *layout = read_stack_map(return_address);
            cache->count++;
        }
        if (layout->return_address == return_address)
            return layout;
    }
}
