package sluice.app.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import sluice.app.Await;
import sluice.app.Sandbox;
import sluice.app.Sandbox.Result;

/** A shared cluster of a controller that also computes, two compute nodes and a login node. Each test leaves it whole. */
@Execution(ExecutionMode.SAME_THREAD)
class FourHostsIT {
    @RegisterExtension
    static final Hosts HOSTS = new Hosts("head", "n1", "n2", "login");

    private static final Hosts.Shell HEAD = HOSTS.shell("root", "head");
    private static final Hosts.Shell N1 = HOSTS.shell("root", "n1");
    private static final Hosts.Shell N2 = HOSTS.shell("root", "n2");
    private static final Hosts.Shell ADA = HOSTS.shell("ada", "login");
    private static final Hosts.Shell BOB = HOSTS.shell("bob", "login");

    private static String joinLine;
    private static String shortLivedLine;

    @BeforeAll
    static void join() {
        HEAD.output("""
                printf '%s\\n' ReturnToService=1 KillWait=1 'NodeName=head CPUs=2' \\
                  'PartitionName=main Nodes=ALL Default=YES' >slurm.conf
                sluice up --shared --listen head:6817 --config slurm.conf""");
        shortLivedLine = HEAD.output("sluice token --ttl 1s");
        joinLine = HEAD.output("sluice token");
        Stream.of(
                        N1.start(joinLine),
                        N2.start("echo " + joinLine + " >line; sluice join head:6817 --token-file line"),
                        HOSTS.shell("root", "login").start(joinLine + " --submit-only"))
                .map(Sandbox.Running::finish)
                .forEach(result -> assertEquals(new Result(0, result.out(), ""), result));
    }

    @Test
    void oneLineJoinsEachHostAndNoDaemonKeepsTheToken() {
        assertTrue(joinLine.matches("sluice join head:6817 --token \\S+"), joinLine);
        assertEquals("""
                head compute local idle yes
                login login connected - no
                n1 compute connected idle no
                n2 compute connected idle no""", ADA.output("sluice nodes -h | tr -s ' ' | cut -d' ' -f1-5 | sort"));
        String daemon =
                N1.output("cd /proc/$(cat /var/lib/sluice/sluice.pid); cat cmdline environ /var/lib/sluice/role");
        assertFalse(daemon.contains(joinLine.substring(joinLine.lastIndexOf(' ') + 1)));
        assertEquals("", N1.output("find /var/lib/sluice/membership -perm /077"));
    }

    @Test
    void twoUsersRunBatchJobsAcrossTheHostsAsThemselves() {
        String job = "sbatch -QW -N3 -o batch.out --wrap 'srun sh -c \"echo \\$(uname -n) \\$(id -Gn)\"'"
                + " && stat -c %U batch.out && sort batch.out";
        Sandbox.Running adas = ADA.start(job);
        assertEquals("bob\nhead bob\nn1 bob\nn2 bob", BOB.output(job));
        assertEquals(new Result(0, "ada\nhead ada lab\nn1 ada lab\nn2 ada lab\n", ""), adas.finish());
    }

    @Test
    void aLoginNodeServesTheApiToOtherHostsWithACertificateOfItsOwn() {
        assumeTrue(Sandbox.hasProgram("curl") && Sandbox.hasProgram("jq"), "needs curl and jq");
        HOSTS.shell("root", "login").output("sluice dashboard --listen 0.0.0.0:8443");
        ADA.output("sluice dashboard --json >admission; jq -r .certificate admission >certificate");
        assertEquals("https://login:8443\nada on n2", HOSTS.shell("ada", "n1").output("""
                url=$(jq -r .url admission); echo "$url"
                api() { curl -sS --noproxy '*' --cacert certificate -H "Authorization: Bearer $(jq -r .token admission)" "$@"; }
                job=$(jq -n '{script: "#!/bin/sh\\necho $(id -un) on $(uname -n)", options: {nodelist: "n2"}}' |
                  api "$url/api/v1/jobs" -H 'Content-Type: application/json' -H 'Idempotency-Key: a/b' -d @- | jq .id)
                api "$url/api/v1/jobs/$job/output?follow=true\""""));
    }

    @Test
    void aJobFindsItsClusterOnAnyNodeWhateverItExports() {
        assertEquals("n1\nn2", ADA.output("""
                sbatch -QW -w n1,n2 --export=NONE -o found.out --wrap 'srun /bin/uname -n' && sort found.out"""));
    }

    @Test
    void eachUserGetsATerminalOnAComputeNode() {
        assumeTrue(Sandbox.hasProgram("script"), "needs script: apt-get install bsdutils");
        String session = """
                echo 'srun -w NODE --pty sh -c "touch ready; read word; echo = \\$word \\$(uname -n) \\$(stat -c %U \\$(tty))"
                  touch finished' >session.sh
                { eventually test -e ready; echo typed; eventually test -e finished; } |
                  script -qc 'sh session.sh' /dev/null | tr -d '\\r' | grep -o '= .*'""";
        assertEquals("= typed n1 ada", ADA.output(session.replace("NODE", "n1")));
        assertEquals("= typed n2 bob", BOB.output(session.replace("NODE", "n2")));
    }

    /** Its ranks meet through Sluice, and then share memory: over TCP, MPICH 4.0 hangs in MPI_Finalize under any launcher. */
    @Test
    void mpichSpansTheHosts() {
        assumeTrue(Sandbox.hasProgram("mpicc.mpich"), "needs MPICH: apt-get install mpich libmpich-dev");
        HOSTS.output("umask 022; mpicc.mpich -o ../home/ada/world \"$SOURCES/mpi/world.c\"");
        assertEquals("size=3 nodes=3 sum=3", ADA.output("HWLOC_COMPONENTS=-gl UCX_TLS=self,sysv srun -N3 ./world"));
    }

    @Test
    void openMpiSpansTheHosts() {
        assumeTrue(Sandbox.hasProgram("mpicc.openmpi"), "needs Open MPI: apt-get install openmpi-bin libopenmpi-dev");
        HOSTS.output("umask 022; mpicc.openmpi -o ../home/bob/world \"$SOURCES/mpi/world.c\"");
        assertEquals("size=4 nodes=3 sum=6", BOB.output("""
                export HWLOC_COMPONENTS=-gl OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader,tcp
                srun -N3 -n4 ./world"""));
    }

    @Test
    void oneUsersFloodThroughTheLoginNodeShutsOutNobodyElse() {
        Sandbox.Running flood = BOB.start("""
                for n in $(seq 200); do sbatch --parsable -W -H --wrap true >>flood & done 2>/dev/null
                for n in 1 2 3 4; do until [ -e enough ]; do sbatch -Q -H --wrap true || exit; done & done
                until [ -e enough ]; do sleep 0.1; done
                scancel --me; wait""");
        try {
            BOB.output("eventually test -s flood");
            assertEquals("ada", ADA.output("srun id -un"));
            BOB.await("200", "wc -l <flood");
        } finally {
            BOB.output("touch enough");
        }
        assertEquals(new Result(0, "", ""), flood.finish());
    }

    @Test
    void aCutAndRestartsOfEveryKindLoseNoJobNoExitCodeAndNoLine() {
        Sandbox.Running srun = ADA.start("""
                srun -l -w n1,n2 bash -c 'for stage in 1 2 3 4 5; do
                  until [ -e stage$stage ]; do sleep 0.05; done; echo $stage; touch said$stage.$SLURMD_NODENAME
                done'""");
        String gated =
                "'echo ran >>runs; touch begun.$SLURMD_NODENAME; until [ -e ../ada/stage%d ]; do sleep 0.05; done;"
                        + " touch ended.$SLURMD_NODENAME; exit %d'";
        String cutOff = BOB.output("submit -w n2 --wrap " + gated.formatted(2, 2));
        String orphaned = BOB.output("submit -w n1 --wrap " + gated.formatted(3, 3));
        String headless = BOB.output("submit -w head --wrap " + gated.formatted(4, 4));
        String waiting = BOB.output("submit -d afterany:" + headless + " --wrap 'echo ran >>runs'");
        BOB.await("3", "ls begun.* | wc -l");
        passStage(1);

        HOSTS.output("cable n2 down");
        try {
            passStage(2);
            BOB.output("eventually test -e ended.n2");
            assertEquals("head", BOB.output("srun -w head uname -n"));
        } finally {
            HOSTS.output("cable n2 up");
        }
        BOB.output("await_end " + cutOff);

        N1.output("kill -9 $(cat /var/lib/sluice/sluice.pid)");
        passStage(3);
        BOB.output("eventually test -e ended.n1");
        N1.output(joinLine);

        HEAD.output("kill -9 $(cat /var/lib/sluice/sluice.pid)");
        passStage(4);
        BOB.output("eventually test -e ended.head");
        HEAD.output("sluice up");
        passStage(5);

        Result result = srun.finish();
        assertEquals(0, result.status(), result::toString);
        for (String rank : new String[] {"0: ", "1: "}) {
            assertEquals(
                    IntStream.rangeClosed(1, 5).mapToObj(stage -> rank + stage).toList(),
                    result.out().lines().filter(line -> line.startsWith(rank)).toList());
        }
        String jobs = Stream.of(cutOff, orphaned, headless, waiting).collect(Collectors.joining(","));
        assertEquals(
                "FAILED|2:0\nFAILED|3:0\nFAILED|4:0\nCOMPLETED|0:0\n4",
                BOB.output("await_end " + waiting + "; await_end " + orphaned + "; sacct -nPXD -o State,ExitCode -j "
                        + jobs + "; wc -l <runs"));
        awaitWhole();
    }

    @Test
    void aHostThatStaysCutOffGoesDownAndKillsItsStaleWorkWhenItReturns() {
        String job = ADA.output("submit -w n2 --wrap 'echo $$ >attempt${SLURM_RESTART_COUNT:-0}; exec sleep 1000'");
        ADA.output("eventually test -s attempt0");
        HEAD.output("echo SlurmdTimeout=6 >>slurm.conf; scontrol reconfigure");
        HOSTS.output("cable n2 down");
        try {
            ADA.await("down*", "sinfo -h -n n2 -o %T");
            ADA.output("await_state " + job + " PENDING && kill -0 $(cat attempt0)");
        } finally {
            HEAD.output("sed -i /SlurmdTimeout/d slurm.conf; scontrol reconfigure");
            HOSTS.output("cable n2 up");
        }
        ADA.output("scontrol update JobId=" + job + " StartTime=now; eventually test -s attempt1");
        assertEquals("", ADA.output("ps -o stat= -p $(cat attempt0) | grep -v Z; scancel " + job));
        awaitWhole();
    }

    @Test
    void badTokensGarbageAndARevokedNodeAreRefusedWhileTheClusterCarriesOn() {
        String job = BOB.output("submit -w n1 --wrap 'until [ -e carry-on ]; do sleep 0.05; done'");
        String spare = "export SLUICE_HOME=$SANDBOX/spare; ";
        String wrongLine = TestTokens.withWrongSecret(joinLine);
        N2.assertRefused("token is wrong", spare + wrongLine + " --name wrong");
        N2.assertRefused("not a valid token", spare + "sluice join head:6817 --token nonsense");
        Await.until("the token has expired", () -> TestTokens.hasExpired(shortLivedLine));
        N2.assertRefused("expired", spare + shortLivedLine + " --name late");
        N2.output("test ! -e $SANDBOX/spare/sluice.pid");
        HOSTS.shell("bob", "n2").output("""
                for garbage in 'GET / HTTP/1.0\\r\\n\\r\\n' '\\x16\\x03\\x03\\x00\\x08nonsense' "$(seq 20000)"; do
                  exec 3<>/dev/tcp/head/6817 || exit
                  (printf "$garbage" >&3; cat <&3) >/dev/null 2>&1 # Until the controller hangs up.
                done; true""");

        String doomed = ADA.output("submit --no-requeue -w n2 --wrap 'echo $$ >doomed; exec sleep 1000'");
        ADA.output("eventually test -s doomed");
        assertEquals("n2 is revoked.", HEAD.output("sluice revoke n2"));
        assertEquals("NODE_FAIL", ADA.output("await_end " + doomed + "; sacct -nPX -o State -j " + doomed));
        ADA.await("", "ps -o stat= -p $(cat doomed) | grep -v Z");
        N2.assertRefused("revoked", "squeue");
        N2.assertRefused("revoked", joinLine);
        N2.output("test ! -e /var/lib/sluice/sluice.pid");
        assertEquals("COMPLETED", BOB.output("touch carry-on; await_end " + job + "; sacct -nPX -o State -j " + job));

        N2.output(HEAD.output("sluice token"));
        assertEquals("n2", ADA.output("srun -w n2 uname -n"));
        assertEquals("head,login,n1,n2", ADA.output("sluice nodes -h | cut -d' ' -f1 | sort | paste -sd,"));
    }

    @Test
    void aComputeNodeSpeaksOnlyForUsersWithWorkOnItAndNoMemberForAnAdministrator() {
        String job = ADA.output("submit -w n1 --wrap 'exec sleep 1000'");
        ADA.output("await_state " + job + " RUNNING");
        assertEquals(job, HOSTS.shell("bob", "n1").output("squeue -h -o %i"));
        HOSTS.shell("bob", "n1").assertRefused("Access/permission denied", "sbatch --wrap true");
        HOSTS.shell("ada", "n2").assertRefused("Access/permission denied", "scancel " + job);
        HOSTS.shell("ada", "n1").output("scontrol update JobId=" + job + " Comment=mine");
        Hosts.Shell root = HOSTS.shell("root", "login");
        root.assertRefused("Access/permission denied", "scancel " + job);
        root.assertRefused("login was not granted that", "sluice revoke n1");
        BOB.assertRefused("Access/permission denied", "sattach " + job + ".0 || scancel " + job);
    }

    @Test
    void aUserWhoDiffersBetweenHostsAndAMissingDirectoryAreNamed() {
        String rename = "sed s/^%s:/%s:/ /etc/passwd >passwd; cat passwd >/etc/passwd";
        Hosts.Shell login = HOSTS.shell("root", "login");
        N1.output(rename.formatted("cyd", "dee"));
        HOSTS.shell("cyd", "login").assertRefused("dee", "srun -w n1 true");
        login.output(rename.formatted("cyd", "dee"));
        login.assertRefused(
                "Uid 52003 is 'dee' on login but 'cyd' on the controller", "setpriv --reuid 52003 sbatch --wrap true");
        login.output("install -d -o ada /run/only-here");
        Result lost = ADA.run("cd /run/only-here; srun -w n1 pwd");
        assertEquals("/tmp\n", lost.out());
        assertTrue(lost.err().contains("couldn't chdir to `/run/only-here'"), lost.err());
    }

    @Test
    void anOrdinaryUserMakesAPersonalClusterOfTwoHostsAndLeavesItAgain() {
        String own = "export SLUICE_HOME=$PWD/own-$(uname -n); ";
        Hosts.Shell first = HOSTS.shell("ada", "n1");
        String line = first.output(own + "sluice up --listen n1:0 --submit-only >&2 && sluice token");
        try {
            BOB.assertRefused("personal cluster of uid 52001", own + line);
            assertEquals("mine", ADA.output(own + line + " --name mine >&2 && sluice srun printenv SLURMD_NODENAME"));
            assertEquals("", ADA.output(own + "sluice leave >&2 && find $SLUICE_HOME -name '*.pem' -o -name '*.pid'"));
            assertEquals("", first.output(own + "sluice nodes -h"));
        } finally {
            first.run(own + "sluice down");
        }
    }

    private static void passStage(int stage) {
        ADA.await("2", "touch stage" + stage + "; ls said" + stage + ".* | wc -l");
    }

    private static void awaitWhole() {
        ADA.await("3 idle", "sinfo -h -o '%D %T'");
    }
}
