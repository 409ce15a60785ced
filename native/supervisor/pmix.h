// The address at which the tasks find PMIx. Until one of them connects it costs a socket. That goes into the journal,
// the agent finds a host process for the step, and the bytes are passed through, with or without an agent.
#pragma once

#include "../common/fields.h"

// Listens if the spec offers PMIx, and adds the address to the step's variables.
void pmix_prepare(void);

// Takes the fields of a FRAME_PMIX_HOST.
void pmix_use_host(struct slice fields);

void pmix_advance(void);
