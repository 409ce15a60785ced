// What the daemon is told on each connection: the command, this process's surroundings, and what earlier runs of the
// command remembered.
#pragma once

#include <stdbool.h>

// Captures the surroundings once, so that every run of the command sees the same.
void request_capture(char **arguments);

void request_send(void);

// Takes over both strings.
void request_remember(char *key, char *value);

// Whether the command has remembered anything, so that a later daemon can carry on where this one stops.
bool request_is_resumable(void);
