/* UTF-8 encoding and decoding of one code point. */
#pragma once

#include "base.h"

/* Writes one to four bytes to `bytes`, and returns their count. */
size_t cutaway_encode_utf8(uint32_t code, char *bytes);
/* Decodes the character at `*text`, which is before `end`, and advances `*text`. Invalid bytes decode to U+FFFD. */
uint32_t cutaway_decode_utf8(const char **text, const char *end);
