#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include "../common/memory.h"
#include "io.h"
#include "relay.h"
#include "spec.h"
#include "tasks.h"

enum { OPEN_PATIENCE_US = 100 * 1000 };

static int *descriptors;
static uint32_t opened;

static void interrupt(int number) {
    (void)number;
}

static void set_alarms(bool on) {
    sigset_t alarm;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = interrupt}, NULL);
    sigprocmask(on ? SIG_UNBLOCK : SIG_BLOCK, &alarm, NULL);
    struct timeval interval = {0, on ? OPEN_PATIENCE_US : 0};
    setitimer(ITIMER_REAL, &(struct itimerval){interval, interval}, NULL);
}

// Returns the error that best says why a folder is still missing, or 0.
static int make_folders(char *path) {
    int error = 0;
    for (char *slash = path; !error && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (access(path, F_OK) < 0 && mkdir(path, 0777) < 0 && errno != EEXIST) error = errno;
        *slash = '/';
    }
    return error;
}

static int open_file(const struct file_spec *file) {
    if (file->mode == FILE_READ) return open(file->path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
    // Always appending keeps several writers from overwriting each other.
    int flags = O_WRONLY | O_CREAT | O_APPEND | O_NOCTTY | O_CLOEXEC | (file->mode == FILE_TRUNCATE ? O_TRUNC : 0);
    int fd = open(file->path, flags, 0666);
    if (fd >= 0 || errno != ENOENT) return fd;
    errno = make_folders(file->path);
    return errno ? -1 : open(file->path, flags, 0666);
}

bool files_open(bool (*serve)(void)) {
    if (spec.file_count == 0) return true;
    descriptors = resize(NULL, spec.file_count * sizeof *descriptors);
    set_alarms(true);
    while (opened < spec.file_count) {
        mode_t own_umask = umask(spec.umask);
        int fd = open_file(&spec.files[opened]);
        int error = errno;
        umask(own_umask);
        if (fd >= 0) {
            descriptors[opened++] = fd;
        } else if (error != EINTR) {
            tasks_fail(spec_message(spec.files[opened].open_message, strerror(error)));
            break;
        } else if (!serve()) {
            break;
        }
    }
    set_alarms(false);
    return opened == spec.file_count;
}

int files_descriptor(uint32_t file) {
    return descriptors[file];
}

void note(const char *text) {
    char *line = formatted("%s%s\n", spec.message_prefix, text);
    if (spec.notes.kind == ROUTE_FILE && spec.notes.file < opened) {
        // A full FIFO must not keep us from stopping the step.
        struct pollfd file = {descriptors[spec.notes.file], POLLOUT, 0};
        if (poll(&file, 1, 0) > 0) write_all(file.fd, line, strlen(line));
    } else {
        relay_notice((struct slice){(uint8_t *)line, strlen(line) - 1});
    }
    free(line);
}
