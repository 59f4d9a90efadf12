/* The two generations of the heap.
 *
 *     nursery ── minor collection ──▶ old semispace ── major collection ──▶ a new old semispace
 *
 * Most objects die young, so emptying a cache-sized nursery costs only the copying of its few survivors. The old
 * generation is copied once it has grown by the size of its live data, which amortizes that cost. The heap limit
 * covers the nursery and both old semispaces. */
#include "generations.h"

#include "collector.h"
#include "heap_limit.h"
#include "remembered_set.h"
#include "scheme_errors.h"
#include "symbols.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#define MIN_NURSERY_BYTES (64 * KIB)
#define DEFAULT_NURSERY_BYTES (1 * MIB)
#define MAX_ADAPTIVE_NURSERY_BYTES (16 * MIB) /* the limit of growth due to a high survival rate */
#define MAX_NURSERY_BYTES (128 * MIB)
#define MIN_OLD_GROWTH_BYTES (16 * MIB)
#define MAX_CACHED_SPACE_BYTES (64 * MIB)

/* If this environment variable is set, every allocation collects, which tests the compiler's stack maps. */
#define STRESS_VARIABLE "CUTAWAY_COLLECT_ALWAYS"
#define STRESS_MAJOR_INTERVAL 256

struct space {
    char *start;
    size_t mapped, used;
};

/* `cached_space` is the previous old semispace, if it was small. Reusing it avoids its page faults. */
static struct space old, cached_space;
static size_t nursery_capacity, adaptive_capacity, nursery_peak_bytes, major_threshold;
static bool is_stress_mode;
static struct heap_statistics totals, totals_before_run;

static size_t min_size(size_t left, size_t right) { return left < right ? left : right; }
static size_t max_size(size_t left, size_t right) { return left > right ? left : right; }
static size_t round_up_to_pages(size_t bytes) { return (bytes + 4095) & -(size_t)4096; }

static size_t get_young_bytes(void) { return cutaway_context.free - cutaway_context.nursery; }
static size_t get_old_generation_size(void) { return old.used + cutaway_symbols.byte_count; }

/* Half of the heap limit after the nursery, since a major collection needs a to-space. */
static size_t get_old_limit(void) {
    return (cutaway_heap_limit - min_size(cutaway_context.nursery_size, cutaway_heap_limit)) / 2;
}

static struct space map_space(size_t bytes) {
    bytes = round_up_to_pages(bytes);
    char *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        cutaway_raise_scheme_out_of_memory(bytes);
    /* Huge pages save a large heap most of its page faults. The first MiB is excluded, so that a small heap does not
     * incur the cost of zeroing a huge page. */
    if (bytes > MIB)
        madvise(start + MIB, bytes - MIB, MADV_HUGEPAGE);
    return (struct space){start, bytes, 0};
}

static void shrink_space(struct space *space, size_t bytes) {
    bytes = round_up_to_pages(bytes);
    if (bytes < space->mapped) {
        munmap(space->start + bytes, space->mapped - bytes);
        space->mapped = bytes;
    }
}

/* Every collection scans the whole stack, so the nursery grows in proportion to the stack's depth. */
static void reset_nursery(void) {
    struct context *context = &cutaway_context;
    size_t stack_bytes = (char *)context->stack_base - (char *)context->stack_pointer;
    nursery_peak_bytes = max_size(nursery_peak_bytes, get_young_bytes());
    totals.bytes_allocated += get_young_bytes();
    if (is_stress_mode)
        memset(context->nursery, 0xf9, get_young_bytes()); /* poison: pairs at an invalid address */
    nursery_capacity = min_size(max_size(adaptive_capacity, 2 * stack_bytes), context->nursery_size);
    context->free = context->nursery;
    context->limit = is_stress_mode ? NULL : context->nursery + nursery_capacity - BYTES_PER_HEAP_CHECK;
}

static size_t compute_major_threshold(size_t live_bytes) {
    return min_size(live_bytes + max_size(live_bytes, MIN_OLD_GROWTH_BYTES), get_old_limit());
}

void cutaway_initialize_heap(void) {
    struct context *context = &cutaway_context;
    is_stress_mode = getenv(STRESS_VARIABLE) != NULL;
    struct space nursery = map_space(min_size(max_size(cutaway_heap_limit / 8, MIN_NURSERY_BYTES), MAX_NURSERY_BYTES));
    context->free = context->nursery = nursery.start;
    context->nursery_size = nursery.mapped;
    context->continuation = SCHEME_FALSE;
    adaptive_capacity = DEFAULT_NURSERY_BYTES;
    major_threshold = compute_major_threshold(0);
    old = map_space(major_threshold + min_size(MAX_ADAPTIVE_NURSERY_BYTES, nursery.mapped));
    cutaway_grow_remembered_set();
    reset_nursery();
}

/* A high survival rate doubles the nursery, so that fewer objects are promoted. A low one halves it, for cache
 * locality. */
static void run_minor_collection(void) {
    size_t used_before = old.used;
    old.used = (char *)cutaway_copy_young_objects((value *)(old.start + old.used)) - old.start;
    size_t promoted_bytes = old.used - used_before;
    if (promoted_bytes > nursery_capacity / 32)
        adaptive_capacity = min_size(2 * adaptive_capacity, MAX_ADAPTIVE_NURSERY_BYTES);
    else if (promoted_bytes < nursery_capacity / 512)
        adaptive_capacity = max_size(adaptive_capacity / 2, DEFAULT_NURSERY_BYTES);
}

static struct space acquire_space(size_t bytes) {
    struct space space = cached_space;
    cached_space = (struct space){0};
    if (space.mapped >= bytes)
        return space;
    shrink_space(&space, 0);
    return map_space(max_size(bytes, min_size(MAX_CACHED_SPACE_BYTES, get_old_limit())));
}

/* Ensures that the old generation has `requested_bytes` of free space afterwards. */
static void run_major_collection(size_t requested_bytes) {
    size_t max_live_bytes = old.used + get_young_bytes();
    size_t slack = min_size(MAX_ADAPTIVE_NURSERY_BYTES, cutaway_context.nursery_size);
    shrink_space(&old, max_size(old.used, MAX_CACHED_SPACE_BYTES));
    struct space from_space = old;
    size_t max_threshold = compute_major_threshold(max_live_bytes + cutaway_symbols.byte_count + requested_bytes);
    old = acquire_space(max_size(max_live_bytes, max_threshold) + slack);
    value *end = cutaway_copy_all_objects((value *)old.start, (value *)from_space.start, from_space.used);
    old.used = (char *)end - old.start;
    cutaway_sweep_symbols();
    totals.major_collection_count++;

    if (from_space.mapped <= MAX_CACHED_SPACE_BYTES && !is_stress_mode)
        cached_space = from_space;
    else
        shrink_space(&from_space, 0);
    /* With less than an eighth of the limit free, the program would spend most of its time collecting. */
    if (get_old_generation_size() + requested_bytes > get_old_limit() - get_old_limit() / 8)
        cutaway_raise_scheme_heap_limit_error();
    major_threshold = compute_major_threshold(get_old_generation_size() + requested_bytes);
    shrink_space(&old, max_size(major_threshold + slack, MAX_CACHED_SPACE_BYTES));
}

/* Returns the time in nanoseconds. */
static uint64_t read_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}

/* A minor collection needs free space for the whole nursery, since every object may survive. */
static bool is_major_collection_needed(size_t requested_bytes) {
    return get_old_generation_size() + requested_bytes > major_threshold ||
           old.used + get_young_bytes() + requested_bytes > min_size(old.mapped, get_old_limit()) ||
           (is_stress_mode && totals.collection_count % STRESS_MAJOR_INTERVAL == 0);
}

static void run_collection(size_t requested_bytes) {
    uint64_t start_time = read_clock();
    totals.collection_count++;
    if (is_major_collection_needed(requested_bytes))
        run_major_collection(requested_bytes);
    else
        run_minor_collection();
    reset_nursery();
    totals.collection_nanoseconds += read_clock() - start_time;
}

void cutaway_collect_garbage(void) {
    run_collection(0);
}

value *cutaway_collect_and_allocate(size_t word_count) {
    if (word_count > get_old_limit() / sizeof(value))
        cutaway_raise_scheme_heap_limit_error();
    size_t bytes = word_count * sizeof(value);
    /* The bound uses the minimum capacity that the nursery can have after this collection. */
    bool is_large = bytes > max_size(min_size(nursery_capacity, adaptive_capacity) / 4, MIN_NURSERY_BYTES / 4);
    run_collection(is_large ? bytes : 0);
    char *start = is_large ? old.start + old.used : cutaway_context.free;
    if (is_large) {
        old.used += bytes;
        totals.bytes_allocated += bytes;
    } else {
        cutaway_context.free += bytes;
    }
    return (value *)start;
}

bool cutaway_is_major_collection_due(void) {
    return get_old_generation_size() > major_threshold;
}

void cutaway_release_scheme_heap(void) {
    shrink_space(&cached_space, 0);
    if (max_size(nursery_peak_bytes, get_young_bytes()) < DEFAULT_NURSERY_BYTES / 2)
        return;
    size_t kept_bytes = round_up_to_pages(get_young_bytes());
    madvise(cutaway_context.nursery + kept_bytes, cutaway_context.nursery_size - kept_bytes, MADV_DONTNEED);
    nursery_peak_bytes = 0;
}

void cutaway_reset_heap_statistics(void) {
    totals_before_run = totals;
    totals_before_run.bytes_allocated += get_young_bytes();
}

struct heap_statistics cutaway_get_heap_statistics(void) {
    return (struct heap_statistics){totals.bytes_allocated + get_young_bytes() - totals_before_run.bytes_allocated,
                                    totals.collection_count - totals_before_run.collection_count,
                                    totals.major_collection_count - totals_before_run.major_collection_count,
                                    totals.collection_nanoseconds - totals_before_run.collection_nanoseconds};
}

/* For hash tables keyed by address: young objects move in every collection, and old ones only in a major one. */

value cutaway_count_collections(void) { return encode_fixnum(totals.collection_count); }
value cutaway_count_major_collections(void) { return encode_fixnum(totals.major_collection_count); }
value cutaway_is_young(value word) { return encode_boolean(is_pointer(word) && is_young(word)); }
