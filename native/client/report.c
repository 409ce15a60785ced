#include "report.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "tty.h"

const char *command_name = "sluice";

static void print(const char *prefix, const char *format, va_list values) {
    char text[8192];
    vsnprintf(text, sizeof text, format, values);
    fprintf(stderr, "%s: %s%s\n", command_name, prefix, text);
}

void report(const char *format, ...) {
    va_list values;
    va_start(values, format);
    print("", format, values);
    va_end(values);
}

void fail(const char *format, ...) {
    tty_restore();
    va_list values;
    va_start(values, format);
    print("error: ", format, values);
    va_end(values);
    exit(1);
}

void *resize(void *memory, size_t size) {
    memory = realloc(memory, size ? size : 1);
    if (!memory) fail("Out of memory. Raise the limit that `ulimit -v` shows.");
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
