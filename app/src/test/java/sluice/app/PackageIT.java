package sluice.app;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The download, unpacked read-only outside the checkout, for an ordinary user who has bash and a few small tools. */
class PackageIT {
    private static final Sandbox SANDBOX = new Sandbox();

    /** Runs its arguments as that user. */
    private static final String BARE = """
            bare() {
              local as=()
              if ((EUID == 0)); then as=(setpriv --reuid=65534 --regid=65534 --clear-groups); fi
              (cd user && "${as[@]}" env -i HOME="$PWD" SLUICE_HOME="$PWD/home" PATH="$PWD/../tools" \\
                SLUICE_JAVA_OPTIONS=-Dsluice.warmUpRounds=0 "$@")
            }
            tree=$(echo "$PWD/un packed"/*)
            """;

    @BeforeAll
    static void packAndUnpack() {
        assumeTrue(SANDBOX.output("cc -print-file-name=libc.a").startsWith("/"), "there is no static libc");
        assumeTrue(!SANDBOX.output("id -u").equals("0") || Sandbox.hasProgram("setpriv"), "root needs setpriv");
        assumeTrue(Sandbox.hasProgram("curl"), "curl is not installed");
        SANDBOX.export("PACKAGE", Path.of("package").toAbsolutePath().toString());
        SANDBOX.export("DIST", Sandbox.DIST.toString());
        Sandbox.Running packing = SANDBOX.start("\"$PACKAGE\" \"$DIST\" out");
        packing.process().onExit().join(); // It may take longer than a command is given.
        assertEquals(0, packing.finish().status(), packing::errSoFar);
        SANDBOX.output("""
                mkdir 'un packed' tools; mkdir -m 777 user
                tar -xf out/*.tar.gz -C 'un packed' && chmod -R a-w 'un packed'
                for tool in bash readlink; do ln -s "$(command -v $tool)" tools; done""");
    }

    @AfterAll
    static void cleanUp() {
        SANDBOX.run("chmod -R u+w .");
        SANDBOX.close();
    }

    @Test
    void itIsOneFileOfUnder100MB() {
        assertEquals(
                SANDBOX.output("echo sluice-$(<\"$DIST/version\")-linux-$(uname -m).tar.gz"),
                SANDBOX.output("ls -A out"));
        long bytes = Long.parseLong(SANDBOX.output("stat -c %s out/*"));
        assertTrue(bytes < 100_000_000, bytes + " bytes");
    }

    @Test
    void itRunsAJobAndServesTheWebOnItsOwnRuntime() {
        assertEquals("1\nexit 3\nhello from 1\nFAILED\nruntime/bin/java\n200\n200\n200", SANDBOX.output(BARE + """
                printf '#!/bin/sh\\necho hello from $SLURM_JOB_ID; exit 3\\n' >user/job.sh
                status bare "$tree/bin/sluice" sbatch --parsable --wait job.sh
                cat user/slurm-1.out
                bare "$tree/bin/sacct" -nPX -j 1 -o State
                readlink "/proc/$(<user/home/sluice.pid)/exe" | sed "s|^$PWD/user/home/builds/[^/]*/||"
                eval "$(bare "$tree/bin/sluice" dashboard --env)"
                for path in "" api/v1/jobs/1/output metrics; do
                  curl -so /dev/null -w '%{http_code}\\n' -H "Authorization: Bearer $SLUICE_TOKEN" "$SLUICE_URL/$path"
                done
                bare "$tree/bin/sluice" down >&2"""));
    }

    @Test
    void itHasCompletionsAndUnits() {
        assertEquals("--partition=\nsluice-controller.service\nsluice-node.service", SANDBOX.output(BARE + """
                . "$tree/share/bash-completion/completions/sbatch"
                COMP_WORDS=(sbatch --partit) COMP_CWORD=1
                _sluice_complete sbatch --partit sbatch; echo "$COMPREPLY"
                ls "$tree"/share/systemd"""));
    }
}
