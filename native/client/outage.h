// Decides how long to wait for a daemon that cannot be reached.
//   - One that was stopped or never started is not waited for, unless it may have had our request or we are in a job.
//   - Otherwise it is waited for 30 s.
//   - Once the command has remembered something, it is waited for until a signal says to end.
#pragma once

// Called after each failed or lost connection. Returns the pause before the next attempt, or does not return.
int outage_pause_ms(void);

void outage_request_sent(void);

// The daemon has answered, so the next outage is a new one.
void outage_over(void);
