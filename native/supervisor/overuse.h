// Whether a step has run out of memory: as the kernel counts for its cgroup, or without one as samples show.
#pragma once

#include <stdbool.h>

#include "../common/fields.h"

// What Slurm reports as the signal of a task that ran out of memory.
enum { OUT_OF_MEMORY_SIGNAL = 125 };

// Takes the fields of sluice.node.protocol.Cell.Memory.
void overuse_take(struct slice *from);

// Stops the step if a sample is due, and is over the limit.
void overuse_advance(void);

bool overuse_found(void);

// Once the processes are gone, notes what happened, if anything did.
void overuse_conclude(void);

// The limit and the peak; empty if the step did not run out.
const char *overuse_remark(void);
