// Standard input, a piece at a time and only on demand. The last piece is kept until the daemon asks for what follows
// it, so a restart loses none.
#pragma once

#include "../common/fields.h"

void input_request(struct slice fields);

// The descriptor to wait on, or -1. Lowers the timeout if the answer may change with no event to say so.
int input_fd(int *timeout_ms);

// Reads from that descriptor, which poll has found ready, and sends the piece.
void input_read(void);

// Forgets the demand of a daemon that has gone.
void input_disconnected(void);
