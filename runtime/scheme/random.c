/* The pseudorandom generator of `random`. Its seed is fixed, so every run produces the same sequence. */
#include "values.h"

/* Returns `bit_count` bits, at most 60, from the SplitMix64 generator. */
value cutaway_generate_random_bits(value bit_count) {
    static uint64_t state;
    uint64_t bits = state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return encode_fixnum((bits ^ bits >> 31) & (((uint64_t)1 << decode_fixnum(bit_count)) - 1));
}
