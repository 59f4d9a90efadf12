/* Diagnoses a crash in hand-written assembly, and finds its source line. */
#pragma once

#include "call_sites.h"

/* Returns the system call or the call that is in progress in the signal context `context`, or NULL. */
const struct call_site *cutaway_find_handwritten_site(const void *context);
