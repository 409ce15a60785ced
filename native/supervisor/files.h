// The files of the tasks' streams, and the supervisor's own lines among them.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Opens them all, or returns false. A FIFO may keep us waiting; then `serve` is called now and again, and may give up.
bool files_open(bool (*serve)(void));

int files_descriptor(uint32_t file);

// Writes a line to the step's standard error, after the spec's prefix.
void note(const char *text);
