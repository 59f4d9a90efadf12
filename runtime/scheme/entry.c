/* The library procedures that are called by name here are defined in lib/toplevel.scm and lib/lisp.scm. */
#include "entry.h"

#include "context.h"
#include "errors.h"
#include "generations.h"
#include "modules.h"
#include "runtime.h"
#include "scheme_errors.h"
#include "scheme_stubs.h"
#include "string_objects.h"
#include "symbols.h"

bool cutaway_input_is_lisp;

/* If `argument_count` is 0, `argument` is ignored. */
static value call_library(const char *name, long argument_count, value argument) {
    value procedure = get_symbol(cutaway_intern_utf8(name))->library_value;
    if (get_tag(procedure) != TAG_PROCEDURE)
        cutaway_raise_error(NULL, NULL, "Scheme's library does not define %s", name);
    return cutaway_enter_scheme((const void *)get_elements(procedure)[0], procedure, argument_count, argument);
}

static value call_entry(const void *entry) {
    return cutaway_enter_scheme(entry, SCHEME_FALSE, 0, SCHEME_FALSE);
}

long cutaway_launch_scheme(long (*entry)(void)) {
    static bool is_library_initialized;
    if (!is_library_initialized)
        call_entry(cutaway_scheme_modules.items[0]->module.text);
    is_library_initialized = true;

    cutaway_last_value = SCHEME_UNSPECIFIED;
    call_library("%begin-input", 0, SCHEME_FALSE);
    if (cutaway_input_is_lisp)
        call_library("%enter-lisp", 0, SCHEME_FALSE);
    cutaway_reset_heap_statistics();
    cutaway_last_value = call_entry((const void *)entry);
    call_library("%end-input", 0, SCHEME_FALSE);
    return cutaway_last_value;
}

COLD_EXIT void cutaway_exit_scheme(value status) {
    cutaway_exit_status = decode_fixnum(status) & 0xff;
    cutaway_leave_scheme(SCHEME_UNSPECIFIED);
}

/* Reports an exception that no handler caught. `message` is a string. */
COLD_EXIT void cutaway_raise_uncaught_error(value message) {
    cutaway_raise_scheme_error(NULL, "%s", cutaway_make_c_string(message));
}

/* The arguments of `launch_describer`, since `cutaway_run` passes none. */
static const char *describer_name;
static value described_value;

static long launch_describer(long (*entry)(void)) {
    (void)entry;
    return call_library(describer_name, 1, described_value);
}

/* The printer is Scheme code, so it runs through `cutaway_run`: on the private stack, and interruptible. */
char *cutaway_describe_scheme_value(long word, uint32_t format) {
    describer_name = format == FORMAT_LISP ? "%describe-lisp-value" : "%describe-value";
    described_value = word;
    cutaway_launcher = launch_describer;
    value text = cutaway_run(NULL);
    cutaway_launcher = cutaway_launch_scheme;
    return text == SCHEME_FALSE ? NULL : cutaway_make_c_string(text);
}

char *cutaway_describe_global(const char *name, uint32_t format) {
    value word = get_symbol(cutaway_intern_utf8(name))->global_value;
    return word == SCHEME_UNBOUND ? NULL : cutaway_describe_scheme_value(word, format);
}
