// Gives every task the same standard input, each at its own pace. The fastest sets the pace for srun, and what slower
// ones have yet to read waits in a nameless file, so that a task which never reads holds nobody up.
#pragma once

#include <stdbool.h>

#include "../common/fields.h"

void input_prepare(void);

// Takes over `sink`, which leads to the task's standard input.
void input_add(uint32_t task, int sink);
void input_remove(uint32_t task);

// Takes the fields of a FRAME_INPUT, or returns false if it is to be offered again later.
bool input_offer(struct slice fields);

void input_advance(void);
