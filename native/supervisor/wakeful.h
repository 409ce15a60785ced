// SIGSTOP cannot be blocked, and a stopped launcher or supervisor would hold its jobs for ever. But the kernel runs the
// timers of a stopped process, and a timer can send SIGCONT.
#pragma once

// From now on the process gets a SIGCONT every few seconds. Its children do not. If it blocks the signal, it must take
// each one, or no other follows.
void stay_awake(void);
