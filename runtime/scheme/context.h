/* The mutator's state, which compiled code, the assembly stubs and the collector share. */
#pragma once

#include "values.h"

/* While Scheme code runs, a reserved register points to this structure. */
struct context {
    char *limit; /* the allocation limit, or NULL to make the next heap check collect */
    char *nursery;
    size_t nursery_size;  /* the size of the whole mapping, of which a prefix is in use */
    char *free;           /* while C runs: the allocation pointer */
    value *stack_pointer; /* while C runs: the address of the return address into Scheme */
    value *stack_base;    /* the address of the outermost return address, which leads to the underflow handler */
    value continuation;   /* the stack segments beyond `stack_base`, or #f */
    value **remembered_next, **remembered_end; /* the unused part of the remembered set */
    size_t live_argument_count;                /* how many elements of `arguments` are roots */
    _Alignas(CONTEXT_ARGUMENTS_OFFSET) value arguments[MAX_ARGUMENTS];
};
extern INTERNAL struct context cutaway_context;

static inline bool is_young(value word) {
    return word - (value)cutaway_context.nursery < cutaway_context.nursery_size;
}

/* The result of the last run, which is a root. */
extern value cutaway_last_value;

/* A shadow stack of the C variables that are roots. Any allocation may move any object, so a C function must
 * register each value that it uses after one: `ROOT(variable);` does so until the end of the enclosing block. */
struct local_root {
    value *variable;
    struct local_root *previous;
};
extern INTERNAL struct local_root *cutaway_local_roots;

static inline void pop_root(struct local_root *root) { cutaway_local_roots = root->previous; }

#define ROOT(variable)                                                                                       \
    __attribute__((cleanup(pop_root))) struct local_root variable##_root = {&variable, cutaway_local_roots}; \
    cutaway_local_roots = &variable##_root
