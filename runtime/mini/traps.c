/* The functions that compiled code calls when an inline check fails. Those for arrays are in arrays.c. */
#include "errors.h"

COLD_EXIT void cutaway_zero_divisor(void) {
    cutaway_raise_error(CALLER, NULL, MESSAGE_DIVISION_BY_ZERO);
}

COLD_EXIT void cutaway_division_overflow(void) {
    cutaway_raise_error(CALLER, NULL, MESSAGE_DIVISION_OVERFLOW);
}

COLD_EXIT void cutaway_unset_variable(void) {
    cutaway_raise_error(CALLER, HELP_UNINITIALIZED_VARIABLE, MESSAGE_UNINITIALIZED_VARIABLE);
}

COLD_EXIT void cutaway_missing_return(void) {
    cutaway_raise_error(CALLER, HELP_MISSING_RETURN, MESSAGE_MISSING_RETURN);
}
