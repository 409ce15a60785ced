// Batches of output, remembered values and the exit status. A batch that has arrived takes effect whole, whatever
// becomes of the daemon. The daemon hears when it is written and sends no other until then, which bounds our memory.
#pragma once

#include <stdbool.h>

#include "../common/fields.h"

void output_accept_batch(uint32_t call, struct slice entries);

// The descriptor that the next bytes are for, or -1 if none wait.
int output_fd(void);

// Writes to that descriptor, which poll has found ready.
void output_write(void);

// Forgets the call of a daemon that has gone.
void output_disconnected(void);

// Whether any batch has had output.
bool output_has_begun(void);
