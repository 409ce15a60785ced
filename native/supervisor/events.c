#include "events.h"

#include <poll.h>
#include <time.h>

#include "../common/memory.h"

// The calendar may jump while we wait, as it does after a laptop's sleep.
enum { MAX_WAIT_MS = 60 * 1000 };

struct watcher {
    void (*handler)(void *);
    void *subject;
};

static struct pollfd *descriptors;
static struct watcher *watchers;
static size_t count, capacity;
static int64_t wake_time_ms = NEVER;

static int64_t milliseconds(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (int64_t)time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

int64_t now_ms(void) {
    return milliseconds(CLOCK_MONOTONIC);
}

int64_t epoch_ms(void) {
    return milliseconds(CLOCK_REALTIME);
}

void watch(int fd, short events, void (*handler)(void *), void *subject) {
    if (count == capacity) {
        capacity = 2 * capacity + 8;
        descriptors = resize(descriptors, capacity * sizeof *descriptors);
        watchers = resize(watchers, capacity * sizeof *watchers);
    }
    descriptors[count] = (struct pollfd){fd, events, 0};
    watchers[count++] = (struct watcher){handler, subject};
}

void wake_at(int64_t time_ms) {
    if (time_ms < wake_time_ms) wake_time_ms = time_ms;
}

void await_events(void) {
    int timeout_ms = -1;
    if (wake_time_ms != NEVER) {
        int64_t left_ms = wake_time_ms - now_ms();
        timeout_ms = left_ms < 0 ? 0 : left_ms > MAX_WAIT_MS ? MAX_WAIT_MS : (int)left_ms;
    }
    wake_time_ms = NEVER;
    poll(descriptors, count, timeout_ms);
    for (size_t i = 0; i < count; i++)
        if (descriptors[i].revents) watchers[i].handler(watchers[i].subject);
    count = 0;
}
