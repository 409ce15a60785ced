package sluice.node;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import sluice.model.job.ExitStatus;
import sluice.model.node.NodeOrder;
import sluice.model.step.Stdio;
import sluice.model.step.Stdio.Route;
import sluice.model.step.StopCause;
import sluice.model.user.ProcessLimit;
import sluice.model.user.User;
import sluice.node.spool.Access;
import sluice.node.user.Owners;

/** A root agent runs the jobs of ordinary users. Their processes are real; only the user database is made up. */
class OtherUserTest extends Testbed {
    private static final int OPEN_FILES = 7;

    @BeforeEach
    void beBob() throws IOException {
        assumeTrue(Owners.OWN_UID == 0, "only root can run another user's job");
        Access.set(work, "rwxrwxrwx");
        owner = KnownUsers.BOB;
    }

    @Test
    void aJobHasItsOwnersIdsUmaskAndLimitsAndNoPrivilege() throws Exception {
        var job = batch(
                "#!/bin/sh\ngrep -E '^(Uid|Gid|Groups|CapPrm|CapEff):' /proc/self/status; umask; ulimit -n",
                b -> b.withUmask(027).withLimits(List.of(new ProcessLimit(OPEN_FILES, 99))));
        assertEquals(
                "Uid: 61001 61001 61001 61001 Gid: 61001 61001 61001 61001 Groups: 61001 61100 "
                        + "CapPrm: 0000000000000000 CapEff: 0000000000000000 0027 99 ",
                outputOf(job).replaceAll("\\s+", " "));
        assertEquals(61001, Files.getAttribute(work.resolve("out"), "unix:uid"));
        assertEquals(0100640, Files.getAttribute(work.resolve("out"), "unix:mode"));
    }

    @Test
    void theSubmittersGroupCountsOnlyIfThisMachineHasThemInIt() throws Exception {
        owner = new User(61001, "bob", 61100, "lab");
        assertEquals("61100\n", outputOf(batch("id -g")));
        owner = new User(61001, "bob", 0, "root");
        assertEquals("61001 61100\n", outputOf(batch("id -G")));
    }

    @Test
    void aUserWhoIsUnknownHereOrHasAnotherNameIsNamedAndNothingRuns() throws Exception {
        owner = new User(61009, "zed", 61009, "zed");
        String unknown = endOf(run(batch("touch ran"))).failure();
        assertTrue(unknown.startsWith("User zed (uid 61009) is unknown on n1."), unknown);
        owner = new User(61001, "rob", 61001, "rob");
        String renamed = endOf(run(batch("touch ran"))).failure();
        assertTrue(renamed.startsWith("Uid 61001 is bob on n1, but rob where the job was submitted."), renamed);
        assertFalse(Files.exists(work.resolve("ran")));
    }

    @Test
    void filesAreOpenedWithTheOwnersRightsAlone() throws Exception {
        Path roots = Access.set(Files.writeString(work.resolve("roots"), "kept"), "rw-rw----");
        Files.createSymbolicLink(work.resolve("link"), roots);
        Access.closedFolder(work.resolve("closed"));
        for (var job : List.of(
                batch("#!/bin/sh\necho lost", b -> b.withOutput("link")),
                batch("#!/bin/sh\necho lost", b -> b.withOutput("closed/new/out")),
                batch("#!/bin/sh\ncat", b -> b.withInput("roots")))) {
            String failure = endOf(run(job)).failure();
            assertTrue(failure.endsWith("Permission denied"), failure);
        }
        assertEquals("kept", read("roots"));
        assertFalse(Files.exists(work.resolve("closed/new")));
    }

    @Test
    void aJobReachesNeitherItsSupervisorNorTheSpoolNorAnothersScript() throws Exception {
        var bobs = run(batch("echo $0 >script; echo $$ >pid\n" + AWAIT_GO));
        environment.put("SPOOL", spool.toString());
        environment.put("SCRIPT", awaitFile("script"));
        environment.put("PID", awaitFile("pid"));
        owner = KnownUsers.EVE;
        var eves = batch("""
                #!/bin/sh
                exec 2>/dev/null
                kill -0 $PPID && echo signals its supervisor
                for path in $SPOOL/claims $SPOOL/sockets $SPOOL/launcher.socket $SPOOL/launcher.lock $SPOOL \\
                    $SPOOL/scripts ${SCRIPT%/*} ${0%/*} $SCRIPT /proc/$PID/environ /proc/$PPID/fd; do
                  [ -e $path ] || echo lacks $path
                  [ -r $path -o -w $path ] && echo reaches $path
                done
                [ -x $SPOOL/claims -o -x $SPOOL/sockets ] && echo enters
                exec ls /proc/self/fd
                """, b -> b.withOutput("eve"));
        endOf(run(eves));
        assertEquals("0\n1\n2\n3\n", read("eve"), "3 is the folder that ls reads");
        write("go", "");
        assertEquals(ExitStatus.SUCCESS, endOf(bobs).exit());
    }

    @Test
    void twoUsersWithTheSameScriptEachHaveTheirOwnCopy() throws Exception {
        String script = "#!/bin/sh\nstat -c %u $0";
        assertEquals("61001\n", outputOf(batch(script, b -> b)));
        owner = KnownUsers.EVE;
        endOf(run(batch(script, b -> b.withOutput("eve"))));
        assertEquals("61002\n", read("eve"));
    }

    @Test
    void prologsAndLoginShellsRunAsTheOwnerWhoCanReopenTheStreams() throws Exception {
        Path prolog = Access.set(write("prolog", "#!/bin/sh\necho export WHO=$(id -u)"), "rwxr-xr-x");
        var job = run(step(1, "echo $WHO >/dev/stdout && echo $WHO >who", p -> p.withTaskProlog(prolog.toString())));
        assertEquals("61001", awaitFile("who"));
        deliver(stop(job, StopCause.ABANDONED));
        assertEquals("bob\n", outputOf(batch("#!/bin/sh\necho $LOGNAME", b -> b.withLoginEnvironment(true))));
    }

    @Test
    void aReaderThatTakesNoOutputCannotHoldOffTheTimeLimit() throws Exception {
        assertNull(endOf(run(batch("mkfifo fifo"))).failure());
        var reader = run(batch("exec 3<fifo; head -c 1 <&3 >/dev/null; echo >read; exec sleep 300"));
        var labelled = new Stdio(new Route.None(), new Route.File("fifo"), new Route.None(), false, true, false, null);
        var job = run(step(1, "echo $$ >pid; exec yes", p -> p.withStdio(labelled)));
        awaitFile("read");
        deliver(new NodeOrder.Pace(job.node(), job.key(), false, Instant.now()));
        long task = awaitPids("pid").getFirst();
        await("the task's death", () -> stateOf(task) == 'Z');
        deliver(stop(reader, StopCause.KILLED), stop(job, StopCause.ABANDONED));
        assertEquals(StopCause.TIME_LIMIT, endOf(job).stoppedFor());
    }
}
