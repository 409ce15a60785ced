// The client behind sbatch, squeue and the rest. It parses no option: it sends its command line to the daemon, and
// then does for the daemon what must be done as the caller. It exists because a JVM takes too long to start.
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "launcher.h"
#include "report.h"
#include "request.h"
#include "session.h"

// Otherwise the socket could become descriptor 1, and be sent the command's output.
static void fill_closed_standard_streams(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) != fd) _exit(1);
}

int main(int count, char **words) {
    if (count == 0) return 1;
    fill_closed_standard_streams();
    const char *slash = strrchr(words[0], '/'), *name = slash ? slash + 1 : words[0];
    if (strcmp(name, "sluice-client") == 0) return launcher_run(words + 1);
    command_name = name;
    request_capture(words + 1);
    session_run();
}
