// How a step comes to its end: orders, the deadline, suspension, and killing what the tasks leave behind.
#pragma once

#include <stdbool.h>

#include "../common/fields.h"

enum stop_manner { STOP_GENTLY, STOP_AT_ONCE, STOP_AND_DROP_OUTPUT };

// The first cause stands, and only its note is written. A harsher manner overtakes a gentler one.
void stop_begin(const char *cause, enum stop_manner manner, const char *text);

// Somebody else has told this supervisor to end.
void stop_interrupt(void);

// Takes the fields of a FRAME_PACE.
void stop_pace(struct slice pace);

// Does what has come due.
void stop_advance(void);

bool stop_ordered(void);
bool stop_killing(void);

// Whether it is time for the exit record.
bool stop_finished(void);

// Whether some could not be killed.
bool stop_left_processes(void);

// Empty if the tasks ran to their own end.
const char *stop_cause(void);
int64_t stop_ended_epoch_ms(void);
