/* Cheney's copying algorithm ("A nonrecursive list compacting algorithm", 1970).
 *
 *     to-space: | copied and scanned | copied, still pointing into the from-space | free
 *
 * The objects that the roots point to are copied to the to-space first. Scanning the copies then copies the objects
 * that they point to, until the scan pointer reaches the free pointer. Each original is overwritten with a
 * forwarding pointer, which preserves sharing and cycles.
 *
 * Minor and major collections share this code. Each entry point inlines it with a constant `is_major`. */
#include "collector.h"

#include "context.h"
#include "modules.h"
#include "remembered_set.h"
#include "stack_maps.h"
#include "stack_segment.h"
#include "symbols.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))

struct collection {
    bool is_major;
    value *free;
    value nursery, nursery_bytes, old, old_bytes;
};

INLINE bool is_in_from_space(const struct collection *collection, value word) {
    return word - collection->nursery < collection->nursery_bytes ||
           (collection->is_major && word - collection->old < collection->old_bytes);
}

INLINE value set_forwarding_pointer(value *original, value copy) {
    original[0] = SCHEME_FORWARDED;
    return original[1] = copy;
}

/* Copies the whole cdr chain eagerly, so that the pairs of a list are contiguous in the to-space. */
INLINE value copy_list(struct collection *collection, value *pair) {
    value first = (value)collection->free + TAG_PAIR;
    for (;;) {
        value *copy = collection->free, tail = pair[1];
        collection->free += 2;
        copy[0] = pair[0];
        set_forwarding_pointer(pair, (value)copy + TAG_PAIR);
        if (get_tag(tail) != TAG_PAIR || !is_in_from_space(collection, tail) || get_car(tail) == SCHEME_FORWARDED) {
            copy[1] = tail;
            return first;
        }
        copy[1] = (value)collection->free + TAG_PAIR;
        pair = get_words(tail);
    }
}

INLINE value copy_object(struct collection *collection, value object) {
    value *original = get_words(object), *copy = collection->free;
    size_t word_count = count_object_words(original[0]);
    collection->free += word_count;
    if (word_count <= 4) {
        /* Two possibly overlapping 16-byte copies cover every size from two words to four. */
        memcpy(copy, original, 2 * sizeof(value));
        memcpy(copy + word_count - 2, original + word_count - 2, 2 * sizeof(value));
    } else {
        memcpy(copy, original, word_count * sizeof(value));
    }
    return set_forwarding_pointer(original, (value)copy + get_tag(object));
}

/* A symbol never moves. It is live if it or its name string is reachable. */
INLINE void mark_symbol(value word) {
    if (get_tag(word) == TAG_SYMBOL) {
        get_symbol(word)->is_marked = true;
    } else if (has_type(word, TYPE_STRING)) {
        value owner = (value)get_words(word) - offsetof(struct symbol, name_header);
        if (get_words(word)[-1] == owner)
            get_symbol(owner)->is_marked = true;
    }
}

INLINE void forward_slot(struct collection *collection, value *slot) {
    value word = *slot;
    if (!is_pointer(word))
        return;
    if (!is_in_from_space(collection, word)) {
        if (collection->is_major)
            mark_symbol(word);
        return;
    }
    value *original = get_words(word);
    if (original[0] == SCHEME_FORWARDED)
        *slot = original[1];
    else if (get_tag(word) == TAG_PAIR)
        *slot = copy_list(collection, original);
    else
        *slot = copy_object(collection, word);
}

/* Frames also hold untagged integers, floats and dead values, so only the slots in the stack map are roots. */
INLINE void scan_frames(struct collection *collection, value *top, const value *end) {
    struct frame_layout layout = {0};
    for (; top < end; top += 1 + layout.word_count) {
        if (*top != layout.return_address)
            layout = *find_frame_layout(*top);
        for (uint32_t index = 1; index <= layout.live_slots[0]; index++)
            forward_slot(collection, top + 1 + layout.live_slots[index]);
    }
}

/* Forwards the slot `word`, or handles the whole raw object or stack segment that starts there. Returns the next
 * word to scan. */
INLINE value *scan_word(struct collection *collection, value *word) {
    if (is_raw_header(*word))
        return word + count_object_words(*word);
    if ((*word & 0xff) == TYPE_STACK_SEGMENT) {
        struct stack_segment *segment = (struct stack_segment *)word;
        forward_slot(collection, &segment->next);
        scan_frames(collection, segment->frames, get_segment_end(segment));
        return get_segment_end(segment);
    }
    forward_slot(collection, word);
    return word + 1;
}

INLINE void scan_mutator_roots(struct collection *collection) {
    struct context *context = &cutaway_context;
    scan_frames(collection, context->stack_pointer, context->stack_base);
    forward_slot(collection, &context->continuation);
    forward_slot(collection, &cutaway_last_value);
    for (size_t index = 0; index < context->live_argument_count; index++)
        forward_slot(collection, &context->arguments[index]);
    for (struct local_root *root = cutaway_local_roots; root; root = root->previous)
        forward_slot(collection, root->variable);
}

INLINE void scan_modules(struct collection *collection) {
    for (size_t index = 0; index < cutaway_scheme_modules.count; index++) {
        const struct scheme_module *module = cutaway_scheme_modules.items[index];
        for (value *word = module->globals; word < (collection->is_major ? module->literals_end : module->literals);)
            word = scan_word(collection, word);
    }
}

INLINE void scan_symbols(struct collection *collection) {
    for (size_t index = 0; index < cutaway_symbols.bucket_count; index++)
        for (struct symbol *symbol = cutaway_symbols.buckets[index]; symbol; symbol = symbol->next) {
            forward_slot(collection, &symbol->global_value);
            forward_slot(collection, &symbol->library_value);
        }
}

INLINE value *copy_live_objects(struct collection collection) {
    collection.nursery = (value)cutaway_context.nursery;
    collection.nursery_bytes = cutaway_context.nursery_size;
    value *scanned = collection.free;

    scan_mutator_roots(&collection);
    scan_modules(&collection);
    if (collection.is_major)
        scan_symbols(&collection);
    else
        for (value **slot = cutaway_remembered_set; slot < cutaway_context.remembered_next; slot++)
            forward_slot(&collection, *slot);
    cutaway_context.remembered_next = cutaway_remembered_set;

    while (scanned < collection.free)
        scanned = scan_word(&collection, scanned);
    return collection.free;
}

value *cutaway_copy_young_objects(value *free) {
    return copy_live_objects((struct collection){.is_major = false, .free = free});
}

value *cutaway_copy_all_objects(value *free, const value *old, size_t old_bytes) {
    return copy_live_objects(
        (struct collection){.is_major = true, .free = free, .old = (value)old, .old_bytes = old_bytes});
}
