// What each task and its descendants have used: exact for those that were reaped, sampled for those that live.
#pragma once

#include <sys/types.h>

#include "../common/fields.h"

void usage_prepare(void);

// Reaps a child that has exited, counts it for the task, and returns its wait status.
int usage_reap(uint32_t task, pid_t child);

void usage_sample(void);

// The sum of the tasks' peaks of resident memory.
uint64_t usage_peak_bytes(void);

// Samples if the interval has passed.
void usage_advance(void);

// Samples, and puts what the fabric's counters have gained, and every task's figures.
void usage_put(struct buffer *to);
