/* `(foreign-call "name" argument ...)`: a call of any C function that the process has loaded. */
#include "entry.h"
#include "errors.h"
#include "libc_prototypes.h"
#include "objects.h"
#include "output.h"
#include "ports.h"
#include "scheme_errors.h"
#include "signal_state.h"
#include "string_objects.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define MAX_FOREIGN_ARGUMENTS 12
#define MAX_NAME_LENGTH 255

/* In the System V ABI the caller pops the arguments, so passing extra ones is harmless. The variadic type is
 * required for functions such as `printf`, and harmless for the others. */
typedef long foreign_function(long, ...);

/* The `dlopen` handle of the `--link` files, or NULL. The worker sets it. */
void *cutaway_linked_c;

static value make_integer(__int128 number) {
    if (number >= FIXNUM_MIN && number <= FIXNUM_MAX)
        return encode_fixnum(number);
    value bignum = cutaway_make_raw_object(number < 0 ? TYPE_NEGATIVE_BIGNUM : TYPE_POSITIVE_BIGNUM, 1);
    get_limbs(bignum)[0] = number < 0 ? -number : number;
    return bignum;
}

/* The ABI leaves the bits of the result register above the result type's width undefined. c_prototypes.rs defines
 * the type codes. */
static value convert_result(long word, char type_code) {
    switch (type_code) {
    case 'v': return SCHEME_UNSPECIFIED;
    case 'b': return encode_fixnum((int8_t)word);
    case 'B': return encode_fixnum((uint8_t)word);
    case 'h': return encode_fixnum((int16_t)word);
    case 'H': return encode_fixnum((uint16_t)word);
    case 'i': return encode_fixnum((int32_t)word);
    case 'I': return encode_fixnum((uint32_t)word);
    case 'L': return make_integer((uint64_t)word);
    default: return make_integer(word);
    }
}

/* Replaces C's `exit`, which would terminate the worker and discard the effects of this input. */
static long exit_program(long status, ...) {
    cutaway_flush_files();
    cutaway_exit_scheme(encode_fixnum(status & 0xff));
}

/* A definition in a `--link` file takes precedence, as it would in an executable. */
static void *find_symbol(const char *name) {
    void *symbol = cutaway_linked_c ? dlsym(cutaway_linked_c, name) : NULL;
    return symbol ? symbol : dlsym(RTLD_DEFAULT, name);
}

static int compare_names(const void *name, const void *prototype) {
    return strcmp(name, ((const struct prototype *)prototype)->name);
}

/* For each function of a `--link` file, the compiler defines a variable that holds its type code. */
static char find_type_code(const char *name) {
    char variable[sizeof "cutaway_type_code_" + MAX_NAME_LENGTH];
    snprintf(variable, sizeof variable, "cutaway_type_code_%s", name);
    const char *linked_code = find_symbol(variable);
    const struct prototype *prototype =
        bsearch(name, cutaway_libc_prototypes, cutaway_libc_prototype_count, sizeof *prototype, compare_names);
    return linked_code ? *linked_code : prototype ? prototype->type_code : 'l';
}

/* Each element of the list `arguments` is a fixnum or a string. Returns #f if no function has that `name`, and #t if
 * the function takes or returns floating point. */
value cutaway_call_foreign_function(value name, value arguments) {
    char *text = cutaway_make_c_string(name);
    foreign_function *function = find_symbol(text);
    char type_code = find_type_code(text);
    free(text);
    if (!function || type_code == 'f')
        return encode_boolean(function != NULL);
    if (function == (void *)exit)
        function = exit_program;
    if (cutaway_foreign_code_hook)
        cutaway_foreign_code_hook();

    long words[MAX_FOREIGN_ARGUMENTS] = {0};
    char *strings[MAX_FOREIGN_ARGUMENTS] = {NULL};
    for (int index = 0; arguments != SCHEME_NULL; index++, arguments = get_cdr(arguments)) {
        if (index == MAX_FOREIGN_ARGUMENTS)
            cutaway_raise_scheme_error(NULL, "foreign-call: a C function can be given at most %d arguments", index);
        if (is_fixnum(get_car(arguments)))
            words[index] = decode_fixnum(get_car(arguments));
        else
            words[index] = (long)(strings[index] = cutaway_make_c_string(get_car(arguments)));
    }

    /* The function may write through stdio or directly, so flush earlier output, and stop the timer from
     * interrupting it. */
    cutaway_flush_output();
    cutaway_cancel_flush_timer();
    long result = function(words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7],
                           words[8], words[9], words[10], words[11]);
    for (int index = 0; index < MAX_FOREIGN_ARGUMENTS; index++)
        free(strings[index]);
    return convert_result(result, type_code);
}
