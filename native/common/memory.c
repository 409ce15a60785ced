#include "memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void *resize(void *memory, size_t size) {
    memory = realloc(memory, size ? size : 1);
    if (!memory) fail_on_no_memory();
    return memory;
}

char *formatted(const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *text;
    if (vasprintf(&text, format, values) < 0) fail_on_no_memory();
    va_end(values);
    return text;
}
