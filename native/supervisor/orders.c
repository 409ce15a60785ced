#include "orders.h"

#include <stdlib.h>

#include "files.h"
#include "input.h"
#include "journal.h"
#include "pmi.h"
#include "pmix.h"
#include "protocol.h"
#include "relay.h"
#include "stop.h"
#include "terminal.h"
#include "tree.h"
#include "usage.h"

static void stop(struct slice fields) {
    char *cause = take_string(&fields);
    enum stop_manner manner = take_u8(&fields);
    char *text = take_string(&fields);
    stop_begin(cause, manner, text);
    free(cause);
    free(text);
}

static void send_signal(struct slice fields) {
    int number = take_u8(&fields);
    if (take_u8(&fields))
        tree_signal(number);
    else
        tasks_signal(number);
}

static void write_note(struct slice fields) {
    char *text = take_string(&fields);
    note(text);
    free(text);
}

static void reply_with_usage(struct peer *peer) {
    size_t start = frame_begin(&peer->replies, FRAME_USAGE);
    usage_put(&peer->replies);
    const struct process *processes = NULL;
    size_t count = tree_list(&processes);
    put_u32(&peer->replies, (uint32_t)count);
    for (size_t i = 0; i < count; i++) put_u32(&peer->replies, (uint32_t)processes[i].pid);
    frame_end(&peer->replies, start);
}

static void follow(struct peer *peer, struct slice fields) {
    uint64_t offset = take_u64(&fields);
    peer->position = relay_resume_at(offset, take_u8(&fields));
    peer->following = true;
}

bool orders_obey(struct peer *peer, struct slice frame) {
    switch (take_u8(&frame)) {
    case FRAME_STOP:
        stop(frame);
        break;
    case FRAME_SIGNAL:
        send_signal(frame);
        break;
    case FRAME_PACE:
        stop_pace(frame);
        break;
    case FRAME_NOTE:
        write_note(frame);
        break;
    case FRAME_SAMPLE:
        reply_with_usage(peer);
        break;
    case FRAME_FOLLOW:
        follow(peer, frame);
        break;
    case FRAME_ACKNOWLEDGE:
        relay_acknowledge(take_u64(&frame));
        break;
    case FRAME_INPUT:
        if (!input_offer(frame)) return false;
        frame_end(&peer->replies, frame_begin(&peer->replies, FRAME_INPUT_HELD));
        break;
    case FRAME_RESIZE:
        terminal_resize(frame);
        break;
    case FRAME_JOURNAL_FOLLOW:
        journal_follow(peer);
        break;
    case FRAME_JOURNAL_ADD:
        journal_add(frame);
        break;
    case FRAME_PMIX_HOST:
        pmix_use_host(frame);
        break;
    case FRAME_PMI_REPLY:
        pmi_reply(frame);
        break;
    default:
        break;
    }
    return true;
}
