// Signals that the command asked for are forwarded to the daemon, and kept while there is none.
#pragma once

#include <stdbool.h>

#include "../common/fields.h"

// Serves the call that names the signals to forward.
void signals_catch(uint32_t call, struct slice fields);
bool signals_are_caught(void);
bool signals_catches(int number);

// Has a signal wake the main loop, without being forwarded.
void signals_wake_on(int number);

// Has the signals that would end this process restore the terminal first.
void signals_guard_terminal(void);

// Readable once a signal has come; -1 before any is asked for.
int signals_fd(void);

// Empties that descriptor, and forwards what it can.
void signals_forward(void);

// A daemon that hangs up without a word, as a member's does while its controller is away, has not run the command. The
// signals that it was sent are kept again.
void signals_daemon_spoke(void);
void signals_disconnected(void);

// A kept signal that is meant to end the command, or 0.
int signals_kept_ending(void);

// Gives the forwarded signals their usual effect again.
void signals_release(void);

// Restores the terminal, and ends this process as the signal would have.
_Noreturn void signals_die_of(int number);
