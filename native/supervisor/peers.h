// The agent's connections: the one that launched us, and those that come to our socket. Any may send any order. The
// socket is made only when it is needed: for srun, or once the agent has gone.
#pragma once

#include <stdbool.h>

#include "../common/fields.h"

void peers_start(int connection);
void peers_advance(void);

// Whether all of the journal has been sent to those who read it.
bool peers_have_journal(void);

// Sends the exit record and the last output to those who can take them at once.
void peers_farewell(const struct buffer *exit_record);
