package sluice.store;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.store.Samples.NOON;
import static sluice.store.Samples.ODD_NAME;
import static sluice.store.Samples.ended;
import static sluice.store.Samples.waiting;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import sluice.model.blob.Blob;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.event.Event;
import sluice.model.event.SavedState;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.node.Member;
import sluice.model.query.HistoryFilter;
import sluice.model.text.Bytes;
import sluice.model.text.Text;

/** What a writer commits is what it loads. */
public interface JournalContract extends StoreUnderTest {
    @Test
    default void liveJobsComeBackWholeAndFinishedOnesStayOnDisk() {
        commit(waiting(1), ended(waiting(2), 3));
        store().close();
        reopen();
        SavedState saved = store().journal().load();
        assertEquals(List.of(waiting(1)), saved.jobs());
        assertEquals(2, saved.lastJobId());
        assertEquals(Optional.of(ended(waiting(2), 3)), store().history().job(new JobId(2)));
        assertEquals(2, listed(HistoryFilter.ALL.withNames(Set.of(ODD_NAME))).size());
    }

    @Test
    default void whatIsNotCommittedIsSeenByTheWriterAloneAndLoadingDropsIt() {
        var reply = new Reply.Submitted(new JobId(1), List.of());
        store().journal().write(List.of(new Event.JobChanged(ended(waiting(1), 1))));
        store().journal().remember("request", reply, NOON);
        assertTrue(store().journal().outcome(JobRef.parse("1")).anyFailed());
        assertEquals(Optional.of(reply), store().journal().replyTo("request"));
        assertEquals(List.of(), listed(HistoryFilter.ALL));
        assertEquals(SavedState.EMPTY, store().journal().load());
        assertEquals(Optional.empty(), store().journal().replyTo("request"));
    }

    @Test
    default void textOfAnyLengthAndBytesCanBeAKey() {
        var noise = new byte[20_000];
        new Random(1).nextBytes(noise);
        String huge = Text.decode(noise) + "\0";
        Job named = waiting(1).withSpec(waiting(1).spec().withName(huge + "a"));
        var member = new Member(huge, Member.Role.LOGIN, false, "key");
        store().journal().write(List.of(new Event.EntrySaved(member)));
        store().journal().remember(huge, new Reply.Done(), NOON);
        commit(named, waiting(2).withSpec(named.spec().withName(huge + "b")));
        assertEquals(List.of("1 PENDING"), listed(HistoryFilter.ALL.withNames(Set.of(huge + "a"))));
        assertEquals(Optional.of(new Reply.Done()), store().journal().replyTo(huge));
        assertEquals(List.of(member), store().journal().load().entries());
    }

    @Test
    default void anEntryIsReplacedAndDeletedAndContentIsKeptOnce() {
        var member = new Member("n1", Member.Role.COMPUTE, false, "key");
        var empty = new Blob(Bytes.EMPTY);
        for (Member version : List.of(member, member.withAdministrator(true))) {
            store().journal().write(List.of(new Event.EntrySaved(version), new Event.BlobAdded(empty)));
            commit();
            assertEquals(List.of(version), store().journal().load().entries());
        }
        assertEquals(Bytes.EMPTY, store().history().content(empty.id()));
        store().journal().write(List.of(new Event.EntryDeleted(member)));
        commit();
        assertEquals(List.of(), store().journal().load().entries());
    }

    @Test
    default void theReplyToACallersOwnKeyIsKeptForAWeek() {
        for (int day : List.of(0, 2, 8)) {
            store().journal().remember(Command.KEYED + day, new Reply.Done(), NOON.plus(Duration.ofDays(day)));
            commit();
        }
        assertEquals(Optional.empty(), store().journal().replyTo(Command.KEYED + 0));
        assertEquals(Optional.of(new Reply.Done()), store().journal().replyTo(Command.KEYED + 2));
    }
}
