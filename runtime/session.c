/* The part of the runtime that only the REPL's worker uses: storage that outlives an input, and value formatting. */
#include "arrays.h"
#include "entry.h"
#include "handwritten.h"
#include "heap_limit.h"

/* The session's variables and functions. The compiler assigns each one its index. */
long cells[MAX_CELLS];

/* `format` is a FORMAT_ constant. The caller frees the result, which is NULL for a value that is not printed. */
char *cutaway_describe_value(long word, uint32_t format) {
    if (format == FORMAT_SCHEME || format == FORMAT_LISP)
        return cutaway_describe_scheme_value(word, format);
    char *description;
    size_t length;
    FILE *stream = open_memstream(&description, &length);
    if (!stream)
        cutaway_raise_out_of_memory(NULL, BUFSIZ);
    switch (format) {
    case FORMAT_INT: fprintf(stream, "%ld", word); break;
    case FORMAT_BOOL: fputs(word ? "true" : "false", stream); break;
    case FORMAT_UNIT: fputs("unit", stream); break;
    case FORMAT_INT_ARRAY: cutaway_describe_array(stream, (const struct array *)word); break;
    case FORMAT_FUNCTION: fputs("<function>", stream); break;
    case FORMAT_REGISTERS: cutaway_describe_changes(stream); break;
    }
    if (fclose(stream) != 0 || !description)
        cutaway_raise_out_of_memory(NULL, BUFSIZ);
    return description;
}

char *cutaway_describe_cell(uint32_t cell_index, uint32_t format) {
    return cutaway_describe_value(cells[cell_index], format);
}
