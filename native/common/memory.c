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
    va_list values, again;
    va_start(values, format);
    va_copy(again, values);
    size_t size = (size_t)vsnprintf(NULL, 0, format, values) + 1;
    char *text = resize(NULL, size);
    vsnprintf(text, size, format, again);
    va_end(again);
    va_end(values);
    return text;
}
