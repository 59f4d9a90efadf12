/* Every object file contains a table of its call sites. A check in compiled code therefore passes no source
 * location to its error function, and the location is looked up only when the check fails. */
#include "call_sites.h"

#include <stdlib.h>

struct module *cutaway_modules;

void cutaway_register(struct module *module) {
    module->next = cutaway_modules;
    cutaway_modules = module;
}

static int compare_offsets(const void *key, const void *element) {
    uintptr_t offset = *(const uintptr_t *)key;
    const struct call_site *site = element;
    return (offset > site->offset) - (offset < site->offset);
}

const struct call_site *cutaway_find_site_in_module(const struct module *module, const void *return_address) {
    uintptr_t offset = (uintptr_t)return_address - (uintptr_t)module->text;
    if (module->site_count == 0 || offset > module->sites[module->site_count - 1].offset)
        return NULL;
    return bsearch(&offset, module->sites, module->site_count, sizeof *module->sites, compare_offsets);
}

const struct call_site *cutaway_find_site(const void *return_address) {
    const struct call_site *site = NULL;
    for (const struct module *module = cutaway_modules; module && !site; module = module->next)
        site = cutaway_find_site_in_module(module, return_address);
    return site;
}
