/* Arbitrary-precision integer arithmetic, which lib/integers.scm builds on.
 *
 * A magnitude is an array of 64-bit limbs, least significant first. Each operation computes in scratch memory and
 * allocates its result last, so no collection moves its operands. Operands are fixnums or bignums. */
#include "objects.h"
#include "scheme_errors.h"

#include <stdlib.h>
#include <string.h>

typedef uint64_t limb;
typedef unsigned __int128 double_limb;

/* Below this many limbs, schoolbook multiplication is faster than Karatsuba's algorithm. */
enum { MIN_KARATSUBA_LIMBS = 32 };

/* Magnitudes. */

/* sum = a + b, where a_length >= b_length. Returns the carry. */
static limb add_limbs(limb *sum, const limb *a, size_t a_length, const limb *b, size_t b_length) {
    limb carry = 0;
    for (size_t i = 0; i < a_length; i++) {
        double_limb column = (double_limb)a[i] + (i < b_length ? b[i] : 0) + carry;
        sum[i] = column;
        carry = column >> 64;
    }
    return carry;
}

/* difference = a - b, where a >= b and a_length >= b_length. */
static void subtract_limbs(limb *difference, const limb *a, size_t a_length, const limb *b, size_t b_length) {
    limb borrow = 0;
    for (size_t i = 0; i < a_length; i++) {
        double_limb column = (double_limb)a[i] - (i < b_length ? b[i] : 0) - borrow;
        difference[i] = column;
        borrow = column >> 127;
    }
}

/* total += a * factor. Returns the carry limb. */
static limb add_multiple(limb *total, const limb *a, size_t length, limb factor) {
    limb carry = 0;
    for (size_t i = 0; i < length; i++) {
        double_limb column = (double_limb)a[i] * factor + total[i] + carry;
        total[i] = column;
        carry = column >> 64;
    }
    return carry;
}

/* total -= a * factor. Returns the borrow limb. */
static limb subtract_multiple(limb *total, const limb *a, size_t length, limb factor) {
    limb borrow = 0;
    for (size_t i = 0; i < length; i++) {
        double_limb column = (double_limb)a[i] * factor + borrow;
        borrow = (limb)(column >> 64) + (total[i] < (limb)column);
        total[i] -= column;
    }
    return borrow;
}

/* `bits` is less than 64. Returns the bits shifted out of the most significant limb. */
static limb shift_limbs_left(limb *target, const limb *source, size_t length, unsigned bits) {
    limb carry = 0;
    for (size_t i = 0; i < length; i++) {
        double_limb column = (double_limb)source[i] << bits | carry;
        target[i] = column;
        carry = column >> 64;
    }
    return carry;
}

static void shift_limbs_right(limb *target, const limb *source, size_t length, unsigned bits) {
    for (size_t i = 0; i < length; i++)
        target[i] = ((double_limb)(i + 1 < length ? source[i + 1] : 0) << 64 | source[i]) >> bits;
}

/* Shorter scratch arrays are on the stack, since `malloc` would cost more than their arithmetic. */
enum { MAX_STACK_LIMBS = 32 };

static void free_scratch(limb **scratch) {
    if (*scratch) free(*scratch);
}

static limb *allocate_scratch(size_t length) {
    if (length < MAX_STACK_LIMBS) return NULL;
    limb *limbs = malloc((length + 1) * sizeof(limb));
    if (!limbs) cutaway_raise_scheme_error(NULL, "out of memory: a number is too large");
    return limbs;
}

/* Declares `name` as an array of `length` uninitialized limbs, which is freed at the end of the block. */
#define DECLARE_SCRATCH(name, length)                                                    \
    __attribute__((cleanup(free_scratch))) limb *name##_heap = allocate_scratch(length); \
    limb name##_stack[MAX_STACK_LIMBS], *name = name##_heap ? name##_heap : name##_stack

static void multiply_limbs(limb *product, const limb *a, size_t a_length, const limb *b, size_t b_length);

/* With a = a1 B + a0 and b = b1 B + b0, the middle term is (a0 + a1)(b0 + b1) - a0 b0 - a1 b1: three half-size
 * products instead of the four of schoolbook multiplication. */
static void multiply_karatsuba(limb *product, const limb *a, size_t a_length, const limb *b, size_t b_length) {
    size_t half = (a_length + 1) / 2, length = a_length + b_length, middle_length = 2 * half + 2;
    DECLARE_SCRATCH(a_sum, 2 * middle_length);
    limb *b_sum = a_sum + half + 1, *middle = a_sum + middle_length;
    multiply_limbs(product, a, half, b, half);
    multiply_limbs(product + 2 * half, a + half, a_length - half, b + half, b_length - half);
    a_sum[half] = add_limbs(a_sum, a, half, a + half, a_length - half);
    b_sum[half] = add_limbs(b_sum, b, half, b + half, b_length - half);
    multiply_limbs(middle, a_sum, half + 1, b_sum, half + 1);
    subtract_limbs(middle, middle, middle_length, product, 2 * half);
    subtract_limbs(middle, middle, middle_length, product + 2 * half, length - 2 * half);
    /* The limbs of `middle` beyond the product's end are zero, and `add_limbs` does not read them. */
    add_limbs(product + half, product + half, length - half, middle, middle_length);
}

/* Writes the a_length + b_length limbs of the product. */
static void multiply_limbs(limb *product, const limb *a, size_t a_length, const limb *b, size_t b_length) {
    size_t half = (a_length + 1) / 2;
    if (a_length < b_length) {
        multiply_limbs(product, b, b_length, a, a_length);
    } else if (b_length < MIN_KARATSUBA_LIMBS) {
        memset(product, 0, a_length * sizeof(limb));
        for (size_t i = 0; i < b_length; i++) product[a_length + i] = add_multiple(product + i, a, a_length, b[i]);
    } else if (b_length > half) {
        multiply_karatsuba(product, a, a_length, b, b_length);
    } else {
        size_t high_length = a_length - half + b_length;
        DECLARE_SCRATCH(high, high_length);
        multiply_limbs(product, a, half, b, b_length);
        multiply_limbs(high, a + half, a_length - half, b, b_length);
        add_limbs(product + half, high, high_length, product + half, b_length);
    }
}

/* Knuth's Algorithm D (The Art of Computer Programming, 4.3.1). The top bit of `divisor` is set. `remainder` has
 * quotient_length + length limbs, and initially holds the dividend. */
static void divide_limbs(limb *quotient, size_t quotient_length, limb *remainder, const limb *divisor, size_t length) {
    limb top = divisor[length - 1];
    for (size_t i = quotient_length; i-- > 0;) {
        limb *window = remainder + i;
        /* The estimate from the leading limbs exceeds the true quotient limb by at most 2. */
        limb estimate =
            window[length] >= top ? UINT64_MAX : ((double_limb)window[length] << 64 | window[length - 1]) / top;
        window[length] -= subtract_multiple(window, divisor, length, estimate);
        for (; window[length] != 0; estimate--) window[length] += add_limbs(window, window, length, divisor, length);
        quotient[i] = estimate;
    }
}

/* Signed integers. */

struct integer {
    const limb *limbs;
    size_t length;
    bool is_negative;
};

/* The magnitude of a fixnum is stored in `storage`. */
static struct integer decode_integer(value word, limb *storage) {
    if (!is_fixnum(word))
        return (struct integer){get_limbs(word), get_length(word), get_type(word) == TYPE_NEGATIVE_BIGNUM};
    *storage = labs(decode_fixnum(word));
    return (struct integer){storage, *storage != 0, decode_fixnum(word) < 0};
}

#define DECODE_INTEGER(word) decode_integer(word, &(limb){0})

static value make_integer(const limb *limbs, size_t length, bool is_negative) {
    while (length > 0 && limbs[length - 1] == 0) length--;
    if (length == 0) return encode_fixnum(0);
    if (length == 1 && limbs[0] <= (limb)FIXNUM_MAX + is_negative)
        return encode_fixnum(is_negative ? -limbs[0] : limbs[0]);
    value bignum = cutaway_make_raw_object(is_negative ? TYPE_NEGATIVE_BIGNUM : TYPE_POSITIVE_BIGNUM, length);
    memcpy(get_limbs(bignum), limbs, length * sizeof(limb));
    return bignum;
}

static int compare_magnitudes(struct integer a, struct integer b) {
    if (a.length != b.length) return a.length < b.length ? -1 : 1;
    for (size_t i = a.length; i-- > 0;)
        if (a.limbs[i] != b.limbs[i]) return a.limbs[i] < b.limbs[i] ? -1 : 1;
    return 0;
}

static value add_signed_integers(struct integer a, struct integer b) {
    if (compare_magnitudes(a, b) < 0) return add_signed_integers(b, a);
    DECLARE_SCRATCH(sum, a.length + 1);
    sum[a.length] = 0;
    if (a.is_negative == b.is_negative) sum[a.length] = add_limbs(sum, a.limbs, a.length, b.limbs, b.length);
    else subtract_limbs(sum, a.limbs, a.length, b.limbs, b.length);
    return make_integer(sum, a.length + 1, a.is_negative);
}

value cutaway_add_integers(value left, value right) {
    return add_signed_integers(DECODE_INTEGER(left), DECODE_INTEGER(right));
}

value cutaway_subtract_integers(value left, value right) {
    struct integer b = DECODE_INTEGER(right);
    b.is_negative = !b.is_negative;
    return add_signed_integers(DECODE_INTEGER(left), b);
}

value cutaway_multiply_integers(value left, value right) {
    struct integer a = DECODE_INTEGER(left), b = DECODE_INTEGER(right);
    DECLARE_SCRATCH(product, a.length + b.length);
    multiply_limbs(product, a.limbs, a.length, b.limbs, b.length);
    return make_integer(product, a.length + b.length, a.is_negative != b.is_negative);
}

enum division_result { QUOTIENT, REMAINDER };

/* Truncating division. `right` is not zero. */
static value divide_integers(value left, value right, enum division_result requested) {
    struct integer a = DECODE_INTEGER(left), b = DECODE_INTEGER(right);
    if (a.length < b.length) return requested == QUOTIENT ? encode_fixnum(0) : left;
    size_t quotient_length = a.length - b.length + 1;
    unsigned bits = __builtin_clzl(b.limbs[b.length - 1]);
    DECLARE_SCRATCH(remainder, 2 * (a.length + 1));
    limb *divisor = remainder + a.length + 1, *quotient = divisor + b.length;
    shift_limbs_left(divisor, b.limbs, b.length, bits);
    remainder[a.length] = shift_limbs_left(remainder, a.limbs, a.length, bits);
    divide_limbs(quotient, quotient_length, remainder, divisor, b.length);
    if (requested == QUOTIENT) return make_integer(quotient, quotient_length, a.is_negative != b.is_negative);
    shift_limbs_right(remainder, remainder, b.length, bits);
    return make_integer(remainder, b.length, a.is_negative);
}

value cutaway_compute_quotient(value left, value right) { return divide_integers(left, right, QUOTIENT); }
value cutaway_compute_remainder(value left, value right) { return divide_integers(left, right, REMAINDER); }

/* Returns the sign of left - right: -1, 0 or 1. */
value cutaway_compare_integers(value left, value right) {
    struct integer a = DECODE_INTEGER(left), b = DECODE_INTEGER(right);
    int order = a.is_negative == b.is_negative ? compare_magnitudes(a, b) : 1;
    return encode_fixnum(a.is_negative ? -order : order);
}

/* Shifts the magnitude left by `count` bits, or right if `count` is negative. */
value cutaway_shift_integer(value integer, value count) {
    struct integer a = DECODE_INTEGER(integer);
    size_t limb_shift = labs(decode_fixnum(count)) / 64, bits = labs(decode_fixnum(count)) % 64;
    if (decode_fixnum(count) < 0) {
        if (limb_shift >= a.length) return encode_fixnum(0);
        DECLARE_SCRATCH(shifted, a.length - limb_shift);
        shift_limbs_right(shifted, a.limbs + limb_shift, a.length - limb_shift, bits);
        return make_integer(shifted, a.length - limb_shift, a.is_negative);
    }
    DECLARE_SCRATCH(shifted, limb_shift + a.length + 1);
    memset(shifted, 0, limb_shift * sizeof(limb));
    shifted[limb_shift + a.length] = shift_limbs_left(shifted + limb_shift, a.limbs, a.length, bits);
    return make_integer(shifted, limb_shift + a.length + 1, a.is_negative);
}

value cutaway_count_integer_bits(value integer) {
    struct integer a = DECODE_INTEGER(integer);
    return encode_fixnum(a.length == 0 ? 0 : 64 * a.length - __builtin_clzl(a.limbs[a.length - 1]));
}

value cutaway_get_integer_parity(value integer) { return encode_fixnum(DECODE_INTEGER(integer).limbs[0] & 1); }
