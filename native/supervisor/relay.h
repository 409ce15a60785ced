// The frames on their way to srun, kept until it acknowledges them. A frame's offset is where it ends among all of
// them.
#pragma once

#include "tasks.h"

// Whether the owner has so little outstanding that more output may be read.
bool relay_has_room(void);

// `stream` is the task's descriptor.
void relay_data(uint32_t rank, int stream, bool starts_line, struct slice bytes);
void relay_notice(struct slice line);
void relay_task_ended(const struct task *task);

void relay_acknowledge(uint64_t offset);
bool relay_acknowledged(void);

// From now on everything counts as acknowledged.
void relay_abandon(void);

// Where a reader starts who has everything up to `offset`.
uint64_t relay_resume_at(uint64_t offset, bool owner);

// Gives all from this position on, or returns false if some of that is gone.
bool relay_from(uint64_t position, struct slice *bytes);
