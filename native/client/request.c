#include "request.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "connection.h"
#include "report.h"
#include "tty.h"

// The limits that a job inherits.
static const int LIMITS[] = {RLIMIT_CPU, RLIMIT_FSIZE, RLIMIT_DATA,   RLIMIT_STACK,   RLIMIT_CORE,
                             RLIMIT_RSS, RLIMIT_NPROC, RLIMIT_NOFILE, RLIMIT_MEMLOCK, RLIMIT_AS};

static struct buffer surroundings;
static struct memory { char *key, *value; } * memories;
static uint32_t memory_count;

// The time comes first so that the store's index of these ids grows only at its end.
static void put_id(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t random;
    if (getrandom(&random, sizeof random, GRND_NONBLOCK) != sizeof random)
        random = (uint64_t)getpid() << 32 | (uint64_t)now.tv_nsec;
    char id[40];
    snprintf(id, sizeof id, "%012" PRIx64 "%016" PRIx64, (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000,
             random);
    put_string(&surroundings, id);
}

// Most commands work without a directory, so one that was deleted is sent empty, and is not an error here.
static void put_directory(void) {
    char directory[PATH_MAX];
    put_string(&surroundings, getcwd(directory, sizeof directory) ? directory : "");
}

static void put_limits(void) {
    put_u32(&surroundings, sizeof LIMITS / sizeof *LIMITS);
    for (size_t i = 0; i < sizeof LIMITS / sizeof *LIMITS; i++) {
        struct rlimit limit;
        getrlimit(LIMITS[i], &limit);
        put_u32(&surroundings, (uint32_t)LIMITS[i]);
        put_u64(&surroundings, limit.rlim_cur == RLIM_INFINITY ? UINT64_MAX : limit.rlim_cur);
    }
}

void request_capture(char **arguments) {
    struct utsname system;
    uname(&system);
    mode_t mask = umask(0);
    umask(mask);

    put_u32(&surroundings, PROTOCOL_VERSION);
    put_id();
    put_string(&surroundings, command_name);
    put_strings(&surroundings, arguments);
    put_strings(&surroundings, environ);
    put_directory();
    put_string(&surroundings, system.nodename);
    put_u32(&surroundings, (uint32_t)getpid());
    put_u32(&surroundings, mask);
    put_limits();
}

void request_send(void) {
    struct buffer *request = frame_begin(FRAME_REQUEST);
    buffer_append(request, surroundings.bytes, surroundings.length);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) put_u8(request, (uint8_t)isatty(fd));
    tty_put_size(request);
    put_u32(request, memory_count);
    for (uint32_t i = 0; i < memory_count; i++) {
        put_string(request, memories[i].key);
        put_string(request, memories[i].value);
    }
    frame_send();
}

void request_remember(char *key, char *value) {
    uint32_t i = 0;
    while (i < memory_count && strcmp(memories[i].key, key) != 0) i++;
    if (i == memory_count) {
        memories = resize(memories, ++memory_count * sizeof *memories);
    } else {
        free(memories[i].key);
        free(memories[i].value);
    }
    memories[i] = (struct memory){key, value};
}

bool request_is_resumable(void) {
    return memory_count > 0;
}
