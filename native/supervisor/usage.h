// What each task and its descendants have used: exact for those that were reaped, sampled for those that live.
#pragma once

#include <sys/types.h>

#include "../common/fields.h"

void usage_prepare(void);

// Reaps a child that has exited, counts it for the task, and returns its wait status.
int usage_reap(uint32_t task, pid_t child);

// Samples if the interval has passed.
void usage_advance(void);

// Samples, and puts every task's figures.
void usage_put(struct buffer *to);
