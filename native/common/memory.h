// Allocation that needs no check.
#pragma once

#include <stddef.h>

// realloc that cannot fail.
void *resize(void *memory, size_t size);

// A new string, formatted as by printf.
__attribute__((format(printf, 1, 2))) char *formatted(const char *format, ...);

// Each program defines this.
_Noreturn void fail_on_no_memory(void);
