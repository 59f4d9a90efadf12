/* Decomposes, constructs and formats flonums. Nothing here needs libm. */
#include "objects.h"
#include "string_objects.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A finite flonum is mantissa * 2^exponent, both integers. */
value cutaway_get_flonum_mantissa(value flonum) {
    int exponent;
    return encode_fixnum(ldexp(frexp(unbox_flonum(flonum), &exponent), DBL_MANT_DIG));
}

value cutaway_get_flonum_exponent(value flonum) {
    int exponent;
    frexp(unbox_flonum(flonum), &exponent);
    return encode_fixnum(exponent - DBL_MANT_DIG);
}

/* Returns the flonum nearest to mantissa * 2^exponent. A long double represents any fixnum exactly, so the result is
 * rounded only once. */
value cutaway_scale_flonum(value mantissa, value exponent) {
    return cutaway_make_flonum(ldexpl(decode_fixnum(mantissa), decode_fixnum(exponent)));
}

/* digits * 10^exponent */
struct decimal {
    unsigned long digits;
    int exponent;
};

static struct decimal round_to_decimal(double number, int precision) {
    char text[32], *end;
    snprintf(text, sizeof text, "%.*e", precision - 1, number);
    unsigned long digits = 0;
    for (end = text; *end != 'e'; end++)
        if (*end != '.') digits = digits * 10 + (*end - '0');
    return (struct decimal){digits, atoi(end + 1) - (precision - 1)};
}

static bool is_round_trip(struct decimal decimal, double number) {
    char text[40];
    snprintf(text, sizeof text, "%lue%d", decimal.digits, decimal.exponent);
    return strtod(text, NULL) == number;
}

/* Returns the shortest decimal that parses back to the positive `number`. It may have trailing zeros. */
static struct decimal find_shortest_decimal(double number) {
    /* Any decimal of DBL_DIG digits round-trips through a normal double, so that precision also finds the shorter
     * ones. */
    for (int precision = number < DBL_MIN ? 1 : DBL_DIG;; precision++) {
        struct decimal decimal = round_to_decimal(number, precision);
        if (is_round_trip(decimal, number)) return decimal;
        /* The spacing of doubles is wider above a power of two, so the second-nearest decimal may round-trip. */
        decimal.digits++;
        if (is_round_trip(decimal, number)) return decimal;
    }
}

/* Uses exponential notation from 1e21 upwards and below 1e-6, as JavaScript does. */
static void format_decimal(char *text, size_t size, struct decimal decimal) {
    static const char zeros[] = "000000000000000000000";
    for (; decimal.digits % 10 == 0; decimal.digits /= 10) decimal.exponent++;
    char digits[24];
    int count = snprintf(digits, sizeof digits, "%lu", decimal.digits), point = count + decimal.exponent;
    if (point > 21 || point < -5)
        snprintf(text, size, "%c%s%se%d", digits[0], count > 1 ? "." : "", digits + 1, point - 1);
    else if (point <= 0) snprintf(text, size, "0.%.*s%s", -point, zeros, digits);
    else if (point >= count) snprintf(text, size, "%s%.*s.0", digits, point - count, zeros);
    else snprintf(text, size, "%.*s.%s", point, digits, digits + point);
}

value cutaway_format_flonum(value flonum) {
    double number = unbox_flonum(flonum);
    char text[64] = "-", *after_sign = text + (signbit(number) != 0);
    if (isnan(number)) strcpy(text, "+nan.0");
    else if (isinf(number)) strcpy(text, number < 0 ? "-inf.0" : "+inf.0");
    else if (number == 0) strcpy(after_sign, "0.0");
    else format_decimal(after_sign, sizeof text - 1, find_shortest_decimal(number < 0 ? -number : number));
    return cutaway_decode_string(text, strlen(text));
}
