#include "journal.h"

#include "spec.h"

enum {
    MAX_BACKLOG_BYTES = 256 * 1024,
    // The agent fails a step that asks too much long before this.
    MAX_JOURNAL_BYTES = 1 << 30,
};

static struct buffer entries;
static uint64_t entry_count;
static size_t entry_start, fed;

void journal_start(void) {
    journal_add(spec.journal_opening);
}

struct buffer *journal_begin(enum frame_type type) {
    entry_start = frame_begin(&entries, type);
    return &entries;
}

void journal_end(void) {
    frame_end(&entries, entry_start);
    if (spec.journal_opening.length > 0)
        entry_count++;
    else
        entries.length = 0;
}

void journal_add(struct slice entry) {
    put_bytes(journal_begin(FRAME_JOURNAL_ENTRY), entry.bytes, entry.length);
    journal_end();
}

bool journal_has_room(void) {
    return entries.length - fed < MAX_BACKLOG_BYTES && entries.length < MAX_JOURNAL_BYTES;
}

void journal_follow(struct peer *peer) {
    size_t start = frame_begin(&peer->replies, FRAME_JOURNAL_LENGTH);
    put_u64(&peer->replies, entry_count);
    frame_end(&peer->replies, start);
    peer->reads_journal = true;
}

// Whole entries only, since other replies may come between them.
bool journal_feed(struct peer *peer) {
    if (!peer->reads_journal || peer->journal_position == entries.length) return false;
    struct slice rest = {entries.bytes + peer->journal_position, entries.length - peer->journal_position}, entry;
    for (const uint8_t *from = rest.bytes; peer->replies.length < MAX_BACKLOG_BYTES && take_frame(&rest, &entry);
         from = rest.bytes)
        buffer_append(&peer->replies, from, (size_t)(rest.bytes - from));
    fed = peer->journal_position = entries.length - rest.length;
    return rest.length > 0;
}
