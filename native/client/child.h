// The command's one child, such as salloc's shell. It has its own process group, and the terminal while we would.
#pragma once

#include "../common/fields.h"

// Starts the child unless an earlier run of the command did, and sends the reply.
void child_spawn(uint32_t call, struct slice fields);

void child_signal(struct slice fields);

// Notices that the child has stopped or ended. Each connection is told of its end once.
void child_check(void);

void child_disconnected(void);
