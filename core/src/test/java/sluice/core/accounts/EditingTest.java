package sluice.core.accounts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static sluice.core.accounts.Office.caller;
import static sluice.core.accounts.Office.caps;
import static sluice.core.accounts.Office.charged;
import static sluice.core.accounts.Office.cpus;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.core.Story;
import sluice.model.account.Account;
import sluice.model.account.AccountRecords;
import sluice.model.account.AccountUser;
import sluice.model.account.Association;
import sluice.model.account.Limit;
import sluice.model.account.Qos;
import sluice.model.command.Action;
import sluice.model.command.Command;
import sluice.model.event.Entry;
import sluice.model.job.JobId;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

class EditingTest {
    private final Office office =
            new Office(Office.ENFORCING, "PriorityDecayHalfLife=0", "PriorityUsageResetPeriod=YEARLY");

    EditingTest() {
        office.account("lab", "root", lab -> lab.withCaps(caps(Limit.MAX_JOBS, "", 4)));
        office.account("other", "root", each -> each);
        office.user("ada", "lab", each -> each);
        office.user("bob", "lab", each -> each);
        office.user("cy", "other", each -> each);
        office.save(office.directory().account("lab").withCoordinators(List.of("ada")), Qos.named("high"));
    }

    @Test
    void aCoordinatorManagesWhatIsBeneathTheirAccount() {
        office.edit(
                caller("ada"),
                List.of(),
                List.of(
                        new Account("team", "", "", List.of()),
                        Association.ofAccount("team", "lab"),
                        new AccountUser("dee", "team", AccountUser.AdminLevel.NONE),
                        Association.ofUser("team", "dee", "").withCaps(caps(Limit.MAX_JOBS, "", 2))));
        assertEquals(
                "team",
                office.story.job(office.submit("dee", cpus(1))).spec().labels().account());
    }

    @Test
    void aCoordinatorGivesNothingThatTheirAccountLacks() {
        Association bob = Association.ofUser("lab", "bob", "");
        for (Entry change : List.<Entry>of(
                bob.withCaps(caps(Limit.MAX_JOBS, "", 5)),
                bob.withQos(List.of("+high")),
                bob.withPriority(9L),
                Association.ofAccount("lab", "root"),
                Association.ofAccount("other", "lab"),
                Association.ofUser("other", "ada", ""),
                office.directory().account("other").withCoordinators(List.of("ada")),
                new AccountUser("ada", "lab", AccountUser.AdminLevel.OPERATOR),
                new AccountUser("cy", "lab", AccountUser.AdminLevel.NONE),
                Qos.named("high").withPriority(1))) {
            assertEquals(Code.ACCESS_DENIED, refusal("ada", change), change::toString);
        }
    }

    @Test
    void aUserMayChooseAmongTheirOwnAccountsAndNothingElse() {
        var moved = new AccountUser("bob", "other", AccountUser.AdminLevel.NONE);
        assertEquals(Code.ACCESS_DENIED, refusal("bob", moved));
        assertEquals(
                Code.ACCESS_DENIED,
                refusal("bob", Association.ofUser("lab", "bob", "").withShares(9)));
        office.user("bob", "other", each -> each);
        office.edit(caller("bob"), List.of(), List.of(moved));
        assertEquals("other", office.directory().defaultAccount("bob"));
    }

    @Test
    void aCoordinatorCancelsOnlyTheJobsOfTheirAccount() {
        JobId theirs = office.submit("bob", cpus(1));
        JobId foreign = office.submit("cy", cpus(1));
        assertEquals(
                List.of(Code.ACCESS_DENIED),
                office.story.control(caller("ada"), theirs + "," + foreign, new Action.Cancel(false)));
        assertEquals(List.of("COMPLETING", "RUNNING"), List.of(office.status(theirs), office.status(foreign)));
    }

    @Test
    void aChangeMadeFromStaleRecordsIsRefused() {
        Qos read = office.directory().qos("high");
        office.save(read.withPriority(1));
        var stale = new Command.EditAccounts(
                AccountRecords.of(List.of(read)), AccountRecords.of(List.of(read.withUsageFactor(2))), List.of());
        assertEquals(
                Code.CHANGED_MEANWHILE,
                assertThrows(Refused.class, () -> office.story.execute(Story.ROOT, stale))
                        .code());
    }

    @Test
    void anAssociationGoesOnlyAfterItsJobsAndLeavesItsUsageToItsAccount() {
        JobId job = office.submit("bob", cpus(2));
        office.story.pass(Duration.ofSeconds(50));
        List<Entry> bob = List.of(office.directory().user("bob"), Association.ofUser("lab", "bob", ""));
        assertThrows(Refused.class, () -> office.edit(Story.ROOT, bob, List.of()));
        office.story.exit(job, 0);
        office.edit(Story.ROOT, bob, List.of());
        assertEquals(100, office.usage("lab", ""));
        assertEquals(
                Code.INVALID_ACCOUNT,
                assertThrows(Refused.class, () -> office.submit("bob", charged(cpus(1), "lab", null)))
                        .code());
    }

    @Test
    void whatAUserUsedBeforeTheyWereAddedStaysTheirs() {
        var open = new Office("PriorityDecayHalfLife=0", "PriorityUsageResetPeriod=YEARLY");
        open.submit("ada", cpus(1));
        open.story.pass(Duration.ofSeconds(30));
        open.account("lab", "root", each -> each);
        open.user("ada", "lab", each -> each);
        open.story.pass(Duration.ofSeconds(10));
        assertEquals(40, open.usage("lab", "ada"));
        assertEquals(40, open.usage("root", ""));
    }

    @Test
    void aCoordinatorAddsAUserWhoseRecordTheyCannotSeeWithoutChangingIt() {
        var asIfNew = AccountRecords.of(List.of(
                new AccountUser("cy", "lab", AccountUser.AdminLevel.NONE), Association.ofUser("lab", "cy", "")));
        office.story.execute(caller("ada"), new Command.EditAccounts(AccountRecords.NONE, asIfNew, List.of()));
        assertNotNull(office.directory().membership("cy", "lab", "main"));
        assertEquals("other", office.directory().defaultAccount("cy"));
    }

    private Code refusal(String user, Entry change) {
        return assertThrows(Refused.class, () -> office.edit(caller(user), List.of(), List.of(change)))
                .code();
    }
}
