package sluice.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import sluice.core.accounts.Office;
import sluice.core.control.Past;
import sluice.model.account.Account;
import sluice.model.account.AccountRecords;
import sluice.model.account.Association;
import sluice.model.account.Integrity;
import sluice.model.blob.Blob;
import sluice.model.command.Action;
import sluice.model.command.Command;
import sluice.model.dependency.Dependency;
import sluice.model.event.Entry;
import sluice.model.event.SavedState;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.reservation.Audience;
import sluice.model.reservation.Reservation;
import sluice.model.text.Bytes;
import sluice.model.user.Caller;

class SizeLimitsTest {
    private final Office office = new Office();

    @Test
    void aScriptOrAnEnvironmentThatIsTooLargeIsRefusedWhoeverSendsIt() {
        var large = new Blob(new Bytes(new byte[Blob.MAX_BYTES + 1]));
        assertOver("script", () -> office.story.execute(Story.ADA, new Command.Submit(List.of(), large, null, false)));
        assertOver(
                "environment",
                () -> office.story.execute(Story.ADA, new Command.Submit(List.of(), null, large, false)));
    }

    @Test
    void aFloodLeavesTheEndOfTheQueueToOthers() {
        var story = new Story(Story.CONFIG.withMaxJobCount(20));
        for (int i = 0; i < 18; i++) submit(story, Story.ADA);
        assertOver("you have 18", () -> submit(story, Story.ADA));
        submit(story, Story.BOB);
        submit(story, Story.ROOT);
        assertOver("MaxJobCount is 20", () -> submit(story, Story.ROOT));
        story.control(Story.BOB, "19", new Action.Cancel(false));
        submit(story, Story.BOB);
    }

    private static void submit(Story story, Caller caller) {
        var held = new Command.Component(Story.spec(Story.wholeNodes(1)), null, Dependency.NONE, true);
        story.execute(caller, new Command.Submit(List.of(held), null, null, false));
    }

    @Test
    void accountsAreLimitedInNumberDepthAndText() {
        assertOver("128", () -> office.account("a".repeat(129), "root", UnaryOperator.identity()));
        assertOver(
                "description may have 1024",
                () -> office.save(
                        new Account("a", "d".repeat(1025), "a", List.of()), Association.ofAccount("a", "root")));
        assertOver(
                "list may have 1024",
                () -> office.save(
                        new Account("a", "a", "a", Collections.nCopies(1025, "ada")),
                        Association.ofAccount("a", "root")));
        assertOver("32 deep", () -> {
            for (int depth = 1; depth <= 33; depth++)
                office.account("a" + depth, depth == 1 ? "root" : "a" + (depth - 1), UnaryOperator.identity());
        });
        var tooMany = AccountRecords.of(Collections.nCopies(500_001, new Account("a", "a", "a", List.of())));
        assertOver("500000", () -> Integrity.check(tooMany));
    }

    @Test
    void theThousandAndFirstReservationIsRefused() {
        List<Entry> held = IntStream.rangeClosed(1, 1000)
                .<Entry>mapToObj(this::reservation)
                .toList();
        var core = new Core(
                office.config, new SavedState(List.of(), List.of(), List.of(), null, held, 0), office.story.now);
        var another = new Command.SaveReservation(reservation(1001), true);
        assertOver("1000 reservations", () -> core.decide(Story.ROOT, another, Past.NONE, office.story.now));
    }

    private Reservation reservation(int hour) {
        return Reservation.named("r" + hour, office.story.now.plus(Duration.ofHours(hour)), ZoneOffset.UTC)
                .withLength(Duration.ofMinutes(1))
                .withNodes(List.of("n1"))
                .withFlag(Reservation.Flag.SPEC_NODES, true)
                .withAudience(Audience.NOBODY.withUsers(List.of("ada")));
    }

    private static void assertOver(String words, Executable request) {
        Refused refused = assertThrows(Refused.class, request, words);
        assertEquals(Code.OVER_LIMIT, refused.code(), refused.refusal().cause());
        assertTrue(refused.refusal().cause().contains(words), refused.refusal().cause());
    }
}
