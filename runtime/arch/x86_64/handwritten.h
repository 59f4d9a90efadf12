/* Runs hand-written assembly, with registers and a stack that persist between inputs. */
#pragma once

#include "base.h"

/* Writes the registers and flags that the last input changed to `stream`. */
void cutaway_describe_changes(FILE *stream);
