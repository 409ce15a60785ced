package sluice.store;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.store.Samples.NOON;
import static sluice.store.Samples.ended;
import static sluice.store.Samples.task;
import static sluice.store.Samples.waiting;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import sluice.model.blob.Blob;
import sluice.model.command.Reply;
import sluice.model.event.Event;
import sluice.model.event.SavedState;
import sluice.model.feed.Bulletin;
import sluice.model.feed.Change;
import sluice.model.job.Job;
import sluice.model.node.Epoch;
import sluice.model.query.HistoryFilter;
import sluice.model.text.Bytes;
import sluice.store.codec.Codec;
import sluice.store.sql.Whole;
import sluice.store.sqlite.SqliteCopies;

/** Backups and restores. */
public interface CopyContract extends StoreUnderTest {
    @Test
    default void aBackupIsOfOneMomentAndComesBackWhole() throws IOException {
        var empty = new Blob(Bytes.EMPTY);
        store().journal().write(List.of(new Event.BlobAdded(empty), new Event.EntrySaved(new Epoch(7))));
        store().journal().remember("request", new Reply.Done(), NOON);
        commit(IntStream.rangeClosed(1, 250)
                .mapToObj(id -> id % 2 == 0 ? ended(waiting(id), 1) : task(id, id, "1-3"))
                .toArray(Job[]::new));
        SavedState state = store().journal().load();
        List<String> history = listed(HistoryFilter.ALL);
        Path file = Files.createFile(folder().resolve("backup"));
        try (Whole source = read();
                Whole backup = SqliteCopies.writeBackup(file)) {
            assertEquals(250, source.jobRecords());
            commit(waiting(251));
            backup.replaceWith(source);
            backup.commit(List.of());
        }
        assertTrue(SqliteCopies.isBackup(file));
        store().close();
        try (Whole backup = SqliteCopies.readBackup(file);
                Whole target = rewrite()) {
            target.replaceWith(backup);
            target.useJobIdsUpTo(300);
            target.commit(List.of());
        }
        reopen();
        SavedState restored = store().journal().load();
        assertEquals(Set.copyOf(state.jobs()), Set.copyOf(restored.jobs()));
        assertEquals(state.entries(), restored.entries());
        assertEquals(300, restored.lastJobId());
        assertEquals(history, listed(HistoryFilter.ALL));
        assertEquals(Bytes.EMPTY, store().history().content(empty.id()));
        assertEquals(Optional.of(new Reply.Done()), store().journal().replyTo("request"));
    }

    @Test
    default void theFeedKeepsItsLatestChangesAndAfterARestoreLeapsOverAllThatItMayHaveLost() {
        List<Change> one = List.of(new Change.OfNode("n1", true, null, null));
        var first = new Bulletin(1, NOON, one);
        store().journal().announce(first);
        store().journal().commit();
        assertEquals(List.of(first), store().history().bulletinsAfter(0));
        var late = new Bulletin(1_000_000, NOON, one);
        store().journal().announce(late);
        store().journal().commit();
        assertEquals(List.of(), store().history().bulletinsAfter(0));
        assertEquals(List.of(late), store().history().bulletinsAfter(999_999));
        store().close();
        try (Whole whole = rewrite()) {
            whole.breakFeed(NOON);
            whole.commit(List.of());
        }
        reopen();
        assertEquals(Codec.micros(NOON), store().journal().lastChange());
        assertEquals(List.of(), store().history().bulletinsAfter(999_999));
    }
}
