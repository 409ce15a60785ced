// One round of waiting. Before each, every part says anew what it waits for, so nothing needs to be taken back.
#pragma once

#include <stdint.h>

#define NEVER INT64_MAX

// Milliseconds of a clock that is never set, and of the calendar's.
int64_t now_ms(void);
int64_t epoch_ms(void);

// The handler may find that an earlier one of the same round has closed its descriptor.
void watch(int fd, short events, void (*handler)(void *), void *subject);
void wake_at(int64_t time_ms);

// Waits until something happens, and calls the handlers in the order in which they were given.
void await_events(void);
