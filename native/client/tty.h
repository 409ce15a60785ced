// The terminal on standard input, if there is one. Whatever is changed here, tty_restore puts back.
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "../common/fields.h"

// Rows, then columns; zeros without a terminal.
void tty_put_size(struct buffer *frame);

bool tty_is_in_foreground(void);
bool tty_is_in_background(void);

void tty_enter_raw_mode(void);
void tty_leave_raw_mode(void);

// Notes the terminal's modes, and that we are about to give its foreground away.
void tty_lend(void);

// Makes a process group the foreground one, even when called from the background.
void tty_set_foreground(pid_t group);

// Takes back a foreground that was lent.
void tty_reclaim(void);

// Also puts back the modes. Safe in a signal handler.
void tty_restore(void);
