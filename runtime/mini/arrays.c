/* mini's array functions.
 *
 * A use after deletion must be detected through every copy of the pointer, so a handle's address is never reused.
 * Its memory is reclaimed: a page whose handles are all deleted is returned to the kernel, and then reads as zeros,
 * which is the representation of a deleted array. */
#include "arrays.h"

#include "errors.h"
#include "heap.h"
#include "heap_limit.h"

#include <sys/mman.h>

#define PAGE_BYTES 4096
#define HANDLES_PER_PAGE (PAGE_BYTES / sizeof(struct array) - 1)
#define PAGES_PER_MAPPING 256

struct page {
    /* The number of live handles, plus one until the page's last handle has been allocated. */
    long reference_count;
    long allocated_count;
    struct array handles[HANDLES_PER_PAGE];
};
_Static_assert(sizeof(struct page) == PAGE_BYTES, "a handle's page is found by rounding its address down");

static struct page *allocate_page(const void *caller) {
    static struct page *next, *end;
    if (next == end) {
        size_t size = PAGES_PER_MAPPING * PAGE_BYTES;
        next = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (next == MAP_FAILED)
            cutaway_raise_out_of_memory(caller, size);
        end = next + PAGES_PER_MAPPING;
    }
    next->reference_count = 1;
    return next++;
}

static struct array *allocate_handle(const void *caller) {
    static struct page *page;
    if (!page)
        page = allocate_page(caller);
    struct array *handle = &page->handles[page->allocated_count++];
    page->reference_count++;
    if (page->allocated_count == HANDLES_PER_PAGE) {
        page->reference_count--;
        page = NULL;
    }
    return handle;
}

static void free_handle(struct array *handle) {
    *handle = (struct array){0, NULL};
    struct page *page = (struct page *)((uintptr_t)handle & -(uintptr_t)PAGE_BYTES);
    if (--page->reference_count == 0)
        madvise(page, PAGE_BYTES, MADV_DONTNEED);
}

static COLD_EXIT void raise_deleted_error(const void *caller) {
    cutaway_raise_error(caller, NULL, MESSAGE_DELETED_ARRAY);
}

static COLD_EXIT void raise_index_error(const void *caller, const struct array *array, long index) {
    if (!array->elements)
        raise_deleted_error(caller);
    cutaway_raise_error(caller, NULL, MESSAGE_INDEX_OUT_OF_BOUNDS("%ld", "%ld"), index, array->length);
}

static long *get_element_address(const void *caller, const struct array *array, long index) {
    /* An unsigned comparison also rejects a negative index. */
    if ((unsigned long)index >= (unsigned long)array->length)
        raise_index_error(caller, array, index);
    return &array->elements[index];
}

struct array *int_array_create(long length) {
    if (length < 0)
        cutaway_raise_error(CALLER, NULL, MESSAGE_NEGATIVE_SIZE("%ld"), length);
    struct array *array = allocate_handle(CALLER);
    *array = (struct array){length, cutaway_allocate_block(CALLER, length)};
    return array;
}

long int_array_get(const struct array *array, long index) {
    return *get_element_address(CALLER, array, index);
}

void int_array_set(struct array *array, long index, long value) {
    *get_element_address(CALLER, array, index) = value;
}

long int_array_length(const struct array *array) {
    if (!array->elements)
        raise_deleted_error(CALLER);
    return array->length;
}

void int_array_delete(struct array *array) {
    if (!array->elements)
        raise_deleted_error(CALLER);
    cutaway_free_block(array->elements, array->length);
    free_handle(array);
}

void cutaway_describe_array(FILE *stream, const struct array *array) {
    if (!array || !array->elements) {
        fputs(array ? "<deleted array>" : "<unset>", stream);
        return;
    }
    fputc('[', stream);
    for (long index = 0; index < array->length && index < MAX_DISPLAYED_ELEMENTS; index++)
        fprintf(stream, "%s%ld", index ? ", " : "", array->elements[index]);
    if (array->length > MAX_DISPLAYED_ELEMENTS)
        fprintf(stream, ", … %ld more", array->length - MAX_DISPLAYED_ELEMENTS);
    fputc(']', stream);
}

/* Compiled code calls the next two functions when an inline check fails. */

COLD_EXIT void cutaway_bad_index(long index, long length, long *elements) {
    raise_index_error(CALLER, &(struct array){length, elements}, index);
}

COLD_EXIT void cutaway_deleted_array(void) {
    raise_deleted_error(CALLER);
}
