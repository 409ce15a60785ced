// Each task's PMI socket. We hold it so that it outlives the daemon, and read no message: requests go into the journal,
// and replies come from the agent.
#pragma once

#include <stdbool.h>

#include "../common/fields.h"

void pmi_prepare(void);

// Makes the socket of the task that is forked next. Then the child calls pmi_inherit, and we call pmi_forked.
bool pmi_connect(uint32_t index);
void pmi_inherit(void);
void pmi_forked(void);

// Takes the fields of a FRAME_PMI_REPLY. One that the task has had already is dropped.
void pmi_reply(struct slice fields);

// Journals the task's last requests, and then its end.
void pmi_task_ended(uint32_t index);

void pmi_advance(void);
