#include "session.h"

#include <poll.h>
#include <unistd.h>

#include "child.h"
#include "connection.h"
#include "files.h"
#include "input.h"
#include "outage.h"
#include "output.h"
#include "request.h"
#include "signals.h"
#include "tty.h"

static void serve(struct slice frame) {
    uint8_t type = take_u8(&frame);
    uint32_t call = take_u32(&frame);
    switch (type) {
    case FRAME_BATCH:
        output_accept_batch(call, frame);
        break;
    case FRAME_READ_FILE:
        files_read(call, frame);
        break;
    case FRAME_STAT:
        files_stat(call, frame);
        break;
    case FRAME_WRITE_FILE:
        files_write(call, frame);
        break;
    case FRAME_READ_ALL_INPUT:
        files_read_all_input(call, frame);
        break;
    case FRAME_REQUEST_INPUT:
        input_request(frame);
        break;
    case FRAME_CATCH_SIGNALS:
        signals_catch(call, frame);
        break;
    case FRAME_RAW_MODE:
        tty_enter_raw_mode();
        break;
    case FRAME_SPAWN:
        child_spawn(call, frame);
        break;
    case FRAME_SIGNAL_CHILD:
        child_signal(frame);
        break;
    case FRAME_QUIT:
        tty_restore();
        _exit((int)take_u32(&frame));
    default:
        fail_on_bad_frame();
    }
}

static void receive(void) {
    if (connection_receive()) {
        for (struct slice frame; connection_next_frame(&frame); outage_over()) {
            signals_daemon_spoke();
            serve(frame);
        }
        return;
    }
    connection_close();
    signals_disconnected();
    output_disconnected();
    input_disconnected();
    child_disconnected();
}

// Waits for whatever comes first, and deals with it. Output and the child are looked after even with no daemon.
static void step(int timeout_ms) {
    enum { DAEMON, SIGNALS, OUTPUT, INPUT, SOURCES };
    struct pollfd sources[SOURCES] = {
        [DAEMON] = {.fd = connection_fd(), .events = POLLIN},
        [SIGNALS] = {.fd = signals_fd(), .events = POLLIN},
        [OUTPUT] = {.fd = output_fd(), .events = POLLOUT},
        [INPUT] = {.fd = input_fd(&timeout_ms), .events = POLLIN},
    };
    if (poll(sources, SOURCES, timeout_ms) <= 0) return;
    if (sources[SIGNALS].revents) {
        signals_forward();
        child_check();
    }
    if (sources[OUTPUT].revents) output_write();
    if (sources[INPUT].revents) input_read();
    if (sources[DAEMON].revents) receive();
}

void session_run(void) {
    for (;; step(outage_pause_ms())) {
        if (!connection_open()) continue;
        request_send();
        outage_request_sent();
        signals_forward();
        child_check();
        while (connection_fd() >= 0) step(-1);
    }
}
