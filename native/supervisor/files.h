// The files of the tasks' streams, and the supervisor's own lines among them. They are opened and written with the
// owner's rights alone.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Opens them all, or returns false. A FIFO may keep us waiting; then `serve` is called now and again, and may give up.
bool files_open(bool (*serve)(void));

// What was amiss with the working directory when the files were opened; empty if nothing.
const char *files_remark(void);

int files_descriptor(uint32_t file);

// What a FIFO or a terminal does not take soon is kept for later, so that its reader cannot keep us from stopping the
// step.
void files_write(uint32_t file, const void *bytes, size_t count);
bool files_have_room(uint32_t file);
bool files_written(void);
void files_advance(void);

// Writes a line to the step's standard error, after the spec's prefix.
void note(const char *text);
