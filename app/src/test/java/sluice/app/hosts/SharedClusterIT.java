package sluice.app.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import sluice.app.Sandbox;

/** One machine that serves several real users. docs/security.md names the mistake that each test rules out. */
@Execution(ExecutionMode.SAME_THREAD)
class SharedClusterIT {
    @RegisterExtension
    static final Hosts HOSTS = new Hosts("box");

    private static final Hosts.Shell ROOT = HOSTS.shell("root", "box");
    private static final Hosts.Shell ADA = HOSTS.shell("ada", "box");
    private static final Hosts.Shell BOB = HOSTS.shell("bob", "box");
    private static final Hosts.Shell SLURM_USER = HOSTS.shell("cyd", "box");
    private static final String DENIED = "Access/permission denied";

    @BeforeAll
    static void start() {
        ROOT.output("""
                printf '%s\\n' '#!/bin/sh' "{ id -u; env; echo args: \\"\\$*\\"; } >>$PWD/hooks.log" >hook; chmod +x hook
                printf '%s\\n' SlurmUser=cyd KillWait=1 PropagateResourceLimitsExcept=CORE Prolog=$PWD/hook \\
                  MailProg=$PWD/hook 'NodeName=box CPUs=4' 'PartitionName=main Nodes=box Default=YES' \\
                  'PartitionName=lab Nodes=box AllowGroups=lab' 'PartitionName=roots Nodes=box RootOnly=YES DisableRootJobs=NO' >base.conf
                cp base.conf slurm.conf; ulimit -n 512; ulimit -Sc 0; sluice up --shared --config slurm.conf""");
    }

    @Test
    void usersFindTheSharedClusterAndNeitherStopItNorStartTheirOwnUnawares() {
        String elsewhere = "PATH=${PATH#*:}; cp /var/lib/sluice/bin/sinfo .; ./sinfo -h -p main -o %N; ";
        assertEquals("box\n/var/lib/sluice/sluice.sock", BOB.output(elsewhere + "readlink /run/sluice/sluice.sock"));
        assertTrue(BOB.output("sluice up && test ! -e .local").startsWith("Sluice is already up"));
        BOB.assertRefused("only root may stop it", "sluice down");
    }

    @Test
    void withSluiceHomeSetASharedClusterLivesThereAndIsNotStartedByItsUsers() {
        String there = "export SLUICE_HOME=$SANDBOX/second; ";
        BOB.assertRefused("only root can do", "SLUICE_HOME=$PWD/own sluice up --shared");
        ROOT.output(there + "sluice up --shared");
        try {
            assertEquals("1 bob", BOB.output(there + "srun sh -c 'echo $SLURM_JOB_ID $(id -un)'"));
            assertEquals("/var/lib/sluice/sluice.sock", BOB.output("readlink /run/sluice/sluice.sock"));
        } finally {
            ROOT.output(there + "sluice down");
        }
        BOB.assertRefused("Ask an administrator to start it", there + "squeue");
        BOB.assertRefused("only root may start it", there + "sluice squeue");
    }

    @Test
    void aJobHasItsSubmittersIdsUmaskAndLimitsWhateverItsVariablesClaim() {
        assertEquals("ada ada lab 0027 300 0", ADA.output("""
                umask 027; ulimit -Sn 300; ulimit -Sc "$(ulimit -Hc)"
                USER=root LOGNAME=root SLURM_JOB_USER=root SLURM_JOB_UID=0 \\
                  sbatch -QW -o ids --wrap 'echo $(id -un; id -Gn; umask; ulimit -n; ulimit -c)' && cat ids"""));
    }

    @Test
    void nobodyReachesAnothersJobByAnyPathButAnAdministratorDoes() {
        String job = ADA.output("""
                printf '%s\\n' '#!/bin/sh' '# hush-script' 'echo hush-output; echo "$0" >script' \\
                  'srun sh -c "echo \\$\\$ >task; exec sleep 1000" hush-step' >job.sh
                umask 077; V=hush-variable submit -o private.out --export=ALL,W=hush-export job.sh hush-argument
                eventually test -s task; chmod 644 script task""");
        String wrapped = ADA.output("submit --hold --wrap 'echo hush-wrap'");
        for (String change : List.of(
                "scancel JOB",
                "scancel -s USR1 JOB.0",
                "scontrol hold " + wrapped,
                "scontrol requeue JOB",
                "scontrol suspend JOB",
                "scontrol notify JOB hello",
                "scontrol update JobId=JOB Name=taken",
                "scontrol write batch_script JOB -",
                "srun --jobid JOB --overlap true",
                "sattach JOB.0",
                "sbcast -j JOB /etc/passwd copy")) {
            BOB.assertRefused(DENIED, change.replace("JOB", job));
        }
        String seen =
                BOB.run("""
                exec 2>&1; jobs=JOB,WRAPPED
                sacct -j $jobs -B; sacct -j $jobs --env-vars; sacct -aP -j $jobs -o ALL; sacct -a -j $jobs --json
                squeue -o %all; squeue -s -o %all; squeue --json; scontrol -d show job; scontrol show step
                scontrol --json show job; sstat -aP -j JOB; seff JOB; sluice logs JOB
                cat "$(cat ../ada/script)" /proc/$(cat ../ada/task)/environ; grep -rs hush /var/lib/sluice/ --exclude-dir=builds
                for name in sluice.log console.log state/sluice.db; do cat /var/lib/sluice/$name; done
                """.replace("JOB", job).replace("WRAPPED", wrapped)).out();
        assertTrue(seen.contains("UserId=ada") && !seen.contains("hush"), seen);
        assertEquals("RUNNING job.sh", ADA.output("squeue -h -j " + job + " -o '%T %j'"));
        assertTrue(
                SLURM_USER.output("scontrol write batch_script " + job + " -").contains("hush-script"));
        assertTrue(ADA.output("sacct -nPX -o SubmitLine -j " + wrapped).contains("hush-wrap"));
        SLURM_USER.output("scancel " + job);
    }

    @Test
    void overHttpAUserHasJustTheRightsOfTheirCommands() {
        assumeTrue(Sandbox.hasProgram("curl"), "needs curl");
        String api = """
                eval "$(sluice dashboard --env)"
                api() { curl -sS --noproxy '*' -H "Authorization: Bearer $SLUICE_TOKEN" "$SLUICE_URL/api/v1/$1" "${@:2}"; }
                """;
        String job = ADA.output(api + """
                umask 077; echo '{"script": "#!/bin/sh\\nid -Gn", "options": {"output": "web.out"}}' |
                  api jobs -H 'Content-Type: application/json' -d @- | tr -cd 0-9""");
        String output = api + "api 'jobs/" + job + "/output?follow=true'";
        assertEquals("ada lab", ADA.output(output));
        assertEquals("ada lab", SLURM_USER.output(output));
        assertTrue(BOB.output(output).contains("ACCESS_DENIED"));

        ROOT.output("umask 077; echo hush >roots");
        ADA.output("ln -sf ../root/roots web.out");
        assertTrue(ROOT.output(output).contains("owner cannot read"));

        String withCookie = api + "curl -sS --noproxy '*' -b ../ada/cookies \"$SLUICE_URL/api/v1/cluster\"";
        ADA.output("curl -sS --noproxy '*' -c cookies \"$(sluice dashboard)\"; chmod 644 cookies");
        assertTrue(ADA.output(withCookie).contains("\"user\":\"ada\""));
        assertTrue(BOB.output(withCookie).contains("another user's browser"));

        assertTrue(SLURM_USER
                .output(api + "export $(scontrol token username=bob); SLUICE_TOKEN=$SLURM_JWT api cluster")
                .contains("\"user\":\"bob\""));
        BOB.assertRefused(DENIED, "scontrol token username=ada");
        SLURM_USER.assertRefused(DENIED, "scontrol token username=root");

        for (String option : List.of("--off", "--revoke-all", "--listen 127.0.0.1:0"))
            BOB.assertRefused("Only an administrator", "sluice dashboard " + option);
        SLURM_USER.output("sluice dashboard --off");
        BOB.assertRefused("Only an administrator", "sluice dashboard");
    }

    @Test
    void allInTheHomeButTheBuildAndTheSocketIsRootsAlone() {
        assertEquals("", ROOT.output("""
                cd /var/lib/sluice/
                find . -mindepth 1 -maxdepth 1 ! -type l ! -name builds ! -name sluice.sock ! -name spool -perm /077
                find builds ! -type l \\( ! -user root -o -perm /022 \\); find . spool -maxdepth 0 -perm /066"""));
    }

    @Test
    void aUsersPathsAndLinksAreFollowedOnlyWithThatUsersRights() {
        ROOT.output("umask 077; echo '#!/bin/sh' >guarded; echo 'echo guarded' >>guarded");
        BOB.assertRefused("Unable to open file", "sbatch ../root/guarded");
        BOB.run("ln -s ../root/guarded link; sbatch -QW -o link --wrap 'echo overwritten'");
        assertFalse(
                BOB.run("sbatch -QW -i link -o read --wrap cat; cat read").out().contains("echo guarded"));
        assertEquals("#!/bin/sh\necho guarded", ROOT.output("cat guarded"));
    }

    @Test
    void aHookRunsAsRootWithNoneOfTheUsersVariablesAndMailGoesOnlyToAddresses() {
        BOB.output("""
                export MINE=from-bob BASH_ENV=$PWD/none
                for to in '|id' /tmp/file bob@example.org; do sbatch -QW --mail-type=END --mail-user="$to" --wrap true; done""");
        ROOT.output("eventually grep -q 'args: .*bob@example.org' hooks.log");
        assertEquals("1", ROOT.output("grep -c 'args: -s' hooks.log"));
        assertEquals(
                "0", ROOT.output("grep -qx SLURM_JOB_USER=bob hooks.log && grep -xE '[0-9]+' hooks.log | sort -u"));
        assertEquals("", ROOT.output("grep -E 'from-bob|BASH_ENV' hooks.log; true"));
    }

    @Test
    void aUsersTextStaysTextInTheStore() {
        assertEquals("x'); DROP TABLE job; --", BOB.output("""
                name="x'); DROP TABLE job; --"
                sbatch -QW -J "$name" --wrap true; sacct -nPX --name "$name" -o JobName"""));
    }

    @Test
    void oversizedRequestsAreRefusedAndOneUsersConnectionsDoNotShutOutAnother() {
        assumeTrue(Sandbox.hasProgram("perl"), "needs perl");
        BOB.assertRefused("limit", "scontrol show hostnames 'n[1-99999999999]'");
        BOB.assertRefused("limit", "{ echo '#!/bin/sh'; head -c 5M /dev/zero | tr '\\0' '#'; } | sbatch");
        Sandbox.Running crowd = BOB.start("""
                perl -MIO::Socket::UNIX -e '
                  my @held = map { IO::Socket::UNIX->new(Peer => "/run/sluice/sluice.sock") or die $! } 1 .. 600;
                  open my $mark, ">", "crowded"; select undef, undef, undef, 0.05 until -e "leave"'""");
        try {
            BOB.await("1", "test -e crowded && squeue 2>&1 | grep -c 'your share'");
            assertEquals("ada", ADA.output("srun id -un"));
        } finally {
            BOB.output("touch leave");
        }
        assertEquals(0, crowd.finish().status());
        BOB.output("eventually squeue");
    }

    /** They are more than the daemon can open files. */
    @Test
    void norDoTheOwnersWaitingCommandsWhoCanStillCancelThem() {
        Sandbox.Running crowd = ROOT.start("""
                for n in $(seq 550); do sbatch --parsable -W -H -J crowd --wrap true >>crowd 2>&1 & done; wait""");
        ROOT.await("550", "wc -l <crowd");
        assertEquals("ada", ADA.output("srun id -un"));
        ROOT.output("grep -q 'your share' crowd && scancel --name crowd");
        assertEquals(0, crowd.finish().status());
    }

    @Test
    void commandsThatDieAtAnyMomentLeaveTheDaemonServingOthers() {
        Sandbox.Running churn = BOB.start("""
                for round in $(seq 12); do
                  sbatch -QW --hold --wrap true & salloc -Q --hold true & timeout -s KILL 0.0$round squeue -i 1 >/dev/null
                  kill -9 $(jobs -p); wait
                done 2>/dev/null; true""");
        assertEquals("1\n2\n3", ADA.output("for n in 1 2 3; do srun echo $n; done"));
        assertEquals(0, churn.finish().status());
    }

    @Test
    void onlyAnAdministratorSubmitsAsAnother() {
        BOB.assertRefused(DENIED, "sbatch --uid ada --wrap true");
        BOB.assertRefused(DENIED, "sbatch --gid lab --wrap true");
        SLURM_USER.assertRefused(DENIED, "sbatch --uid root --wrap true");
        assertEquals("ada lab", ROOT.output("""
                cd ../ada; sbatch -QW -p roots --uid ada --gid lab -o for-ada --wrap 'echo $(id -un; id -gn)'; cat for-ada"""));
    }

    @Test
    void aPartitionIsOnlyForItsGroupsOrForRoot() {
        String notInGroup = "User's group not permitted to use this partition";
        assertEquals("lab", ADA.output("srun -p lab printenv SLURM_JOB_PARTITION"));
        BOB.assertRefused(notInGroup, "sbatch -p lab --wrap true");
        BOB.assertRefused(notInGroup, "scontrol update JobId=$(submit --hold --wrap true) Partition=lab");
        BOB.assertRefused(DENIED, "sbatch -p roots --wrap true");
        assertEquals("main", BOB.output("squeue -h -o %P -j $(submit --hold -p lab,main --wrap true)"));
        assertEquals("main roots", BOB.output("echo $(sinfo -h -o %R)"));
    }

    @Test
    void privateDataHidesOthersJobsAndTheNodesAndRootCanBeKeptFromRunningJobs() {
        String job = ADA.output("submit --hold --wrap true");
        ROOT.output("""
                scontrol create reservation ReservationName=adas Users=ada Nodes=box StartTime=now+1day Duration=1
                printf '%s\\n' PrivateData=jobs,nodes,reservations DisableRootJobs=YES >>slurm.conf; scontrol reconfigure""");
        try {
            assertEquals("", BOB.output("squeue -h; sacct -anX -j " + job + "; sprio -h"));
            BOB.assertRefused("Invalid job id", "scontrol show job " + job);
            BOB.assertRefused(DENIED, "scontrol show node");
            assertTrue(BOB.output("sluice doctor || :").contains("Only administrators may list them."));
            assertFalse(BOB.output("scontrol show reservation").contains("adas"));
            assertTrue(ADA.output("scontrol show reservation").contains("adas"));
            assertEquals(job, ADA.output("squeue -h -o %i"));
            assertEquals(job, SLURM_USER.output("squeue -h -o %i"));
            ROOT.assertRefused("Invalid user id", "sbatch --wrap true");
            ROOT.output("sbatch -p roots --hold --wrap true");
        } finally {
            ROOT.output("cp base.conf slurm.conf; scontrol reconfigure; scontrol delete ReservationName=adas");
        }
    }
}
