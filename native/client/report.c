#include "report.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "../common/fields.h"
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

void fail_on_no_memory(void) {
    fail("Out of memory. Raise the limit that `ulimit -v` shows.");
}

void fail_on_bad_frame(void) {
    fail("The daemon sent a message that this command cannot read. Use the commands that `sluice env` puts on PATH.");
}
