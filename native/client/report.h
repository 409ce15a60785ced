// The client's own messages. All others come from the daemon.
#pragma once

#include "../common/memory.h"

// The name that this process was called by, such as "sbatch".
extern const char *command_name;

// Prints "NAME: ..." on standard error.
__attribute__((format(printf, 1, 2))) void report(const char *format, ...);

// Prints "NAME: error: ..." and exits with status 1.
__attribute__((format(printf, 1, 2))) _Noreturn void fail(const char *format, ...);
