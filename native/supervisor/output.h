// Reads the tasks' pipes in whole lines, for the relay or for a labelled file. While the relay is full it does not
// read, and so the tasks block.
#pragma once

#include <stdbool.h>
#include <stdint.h>

void output_prepare(void);

// Takes over `source`, from which comes what the task writes to `fd`.
void output_add(uint32_t task, int fd, int source);

// Its end is relayed after all that it wrote.
void output_task_ended(uint32_t task);

// No process is left: read what there is, and wait for no more.
void output_finish(void);

void output_advance(void);
bool output_finished(void);
