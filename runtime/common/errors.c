/* A run-time error terminates the process, so nothing is unwound: in the REPL, the checkpoint process from before
 * the input replaces the worker. Signal handlers raise errors too, possibly while `malloc` is running, so this file
 * does not allocate. */
#include "errors.h"

#include "signal_state.h"

#include <stdarg.h>
#include <unistd.h>

void (*cutaway_error_hook)(const struct runtime_error *error);
void (*cutaway_foreign_code_hook)(void);

static void print_error(const struct runtime_error *error) {
    fprintf(stderr, "error[run time]: %s\n", error->message);
    if (error->site)
        fprintf(stderr, " --> line %u\n", error->site->line);
    if (error->help)
        fprintf(stderr, "help: %s\n", error->help);
}

static COLD_EXIT void exit_with_error(const struct call_site *site, const char *help, const char *format,
                                      va_list arguments) {
    cutaway_disable_signals();
    fflush(NULL);

    char message[4096];
    vsnprintf(message, sizeof message, format, arguments);
    struct runtime_error error = {message, help, site};
    (cutaway_error_hook ? cutaway_error_hook : print_error)(&error);
    _exit(1);
}

void cutaway_raise_error(const void *caller, const char *help, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    exit_with_error(cutaway_find_site(caller), help, format, arguments);
}

void cutaway_raise_error_at(const struct call_site *site, const char *help, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    exit_with_error(site, help, format, arguments);
}

void cutaway_raise_interrupt(const void *caller) {
    cutaway_raise_error(caller, NULL, MESSAGE_INTERRUPTED);
}
