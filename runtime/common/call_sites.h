/* Maps a return address to a source span. */
#pragma once

#include "base.h"

/* A call instruction, and the source span that it was compiled from. */
struct call_site {
    uint32_t offset; /* of the return address, relative to the module's `text` */
    uint32_t source_id, start, end, line;
};

/* The code of one object file. `sites` is sorted by offset. */
struct module {
    struct module *next;
    const char *text;
    long site_count;
    const struct call_site *sites;
};

/* The return address of the current function: in a function that compiled code calls, it identifies the call site. */
#define CALLER __builtin_return_address(0)

/* The registered modules, newest first. */
extern struct module *cutaway_modules;

/* Each object file calls this from its .init_array when it is loaded. */
void cutaway_register(struct module *module);

/* Both lookups return NULL unless a call returns to exactly `return_address`. */
const struct call_site *cutaway_find_site_in_module(const struct module *module, const void *return_address);
const struct call_site *cutaway_find_site(const void *return_address);
