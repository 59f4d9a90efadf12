/* Unicode's character properties and case mappings, by binary search in generated tables. */
#include "values.h"

#include <stdlib.h>

struct case_mapping {
    uint32_t code;
    /* The simple mapping, then the one to three characters of the full mapping, then zeros. */
    uint32_t targets[5];
};

#include "unicode_tables.h"

#define ROW_COUNT(table) (sizeof table / sizeof table[0])

/* `boundaries` is an inversion list: a character has the property if an odd number of them are at most its code. */
static value has_property(value word, const uint32_t *boundaries, size_t boundary_count) {
    size_t low = 0, high = boundary_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (boundaries[middle] <= decode_character(word))
            low = middle + 1;
        else
            high = middle;
    }
    return encode_boolean(low % 2);
}

value cutaway_is_letter(value word) { return has_property(word, ALPHABETIC, ROW_COUNT(ALPHABETIC)); }
value cutaway_is_space(value word) { return has_property(word, WHITE_SPACE, ROW_COUNT(WHITE_SPACE)); }
value cutaway_is_upper_case(value word) { return has_property(word, UPPERCASE, ROW_COUNT(UPPERCASE)); }
value cutaway_is_lower_case(value word) { return has_property(word, LOWERCASE, ROW_COUNT(LOWERCASE)); }

static int compare_codes(const void *code, const void *row) {
    return (int)*(const uint32_t *)code - (int)((const struct case_mapping *)row)->code;
}

/* The character at `index` of the mapping's `targets`, or #f past the last. `index` is a fixnum from 0 to 4. */
static value map_case(value word, value index, const struct case_mapping *table, size_t row_count) {
    uint32_t code = decode_character(word);
    const struct case_mapping *row = bsearch(&code, table, row_count, sizeof *table, compare_codes);
    if (!row)
        return decode_fixnum(index) <= 1 ? word : SCHEME_FALSE;
    uint32_t target = row->targets[decode_fixnum(index)];
    return target ? encode_character(target) : SCHEME_FALSE;
}

value cutaway_map_to_upper_case(value word, value index) {
    return map_case(word, index, TO_UPPER, ROW_COUNT(TO_UPPER));
}

value cutaway_map_to_lower_case(value word, value index) {
    return map_case(word, index, TO_LOWER, ROW_COUNT(TO_LOWER));
}

value cutaway_fold_case(value word, value index) {
    return map_case(word, index, TO_FOLDED, ROW_COUNT(TO_FOLDED));
}
