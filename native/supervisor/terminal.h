// The step's pseudo-terminal, if it has one.
#pragma once

#include <stdbool.h>

#include "../common/fields.h"

// New descriptors of its two sides. The first call makes it.
bool terminal_open(int *our_side, int *task_side);

// Like pipe2, but the writer sees a terminal, and so its C library holds no lines back. Bytes pass unchanged.
bool terminal_pipe(int ends[2]);

// Takes the fields of a FRAME_RESIZE.
void terminal_resize(struct slice window);

// Types the end-of-file character. Returns false if there is no room for it yet.
bool terminal_end_input(void);
