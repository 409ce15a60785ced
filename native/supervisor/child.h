// What happens between fork and exec. Both functions return as fork does in the parent.
#pragma once

#include "tasks.h"

// If the program cannot be run, the child says why on its standard error and on `failure_pipe`, and exits with errno.
pid_t child_start_program(const struct task *task, int failure_pipe);

pid_t child_start_epilog(const struct task *task);
