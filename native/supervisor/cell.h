// What holds a step to its share of the node: the cgroups that the agent has made, and the tasks' CPUs. We ourselves
// stay outside, so that we are neither frozen nor killed with the tasks.
#pragma once

#include <stdbool.h>

#include "../common/fields.h"

// Takes the fields of sluice.node.protocol.Cell.
void cell_take(struct slice *from);

// Returns false, having failed the step, if the devices cannot be closed to it.
bool cell_prepare(void);

// For a process of a task, while it has our rights. Returns false, with errno, if it would not be held.
bool cell_enter(uint32_t task);

// What a task is to say of its CPUs, with "%s" for its process id; or empty.
const char *cell_announcement(uint32_t task);

// These two do nothing without a cgroup that can.
void cell_freeze(bool frozen);
void cell_kill(void);

void cell_remove(void);
