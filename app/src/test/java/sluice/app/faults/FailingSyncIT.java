package sluice.app.faults;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import sluice.app.TestCluster;

/** A failed flush leaves the whole commit in SQLite's log, where the next start would find it. */
class FailingSyncIT {
    @Test
    void aJobThatWasRefusedDoesNotComeBackAfterACrash() {
        try (var cluster = TestCluster.notStarted()) {
            cluster.sandbox()
                    .export(
                            "SOURCE",
                            Path.of("src/test/faults/failing-sync.c")
                                    .toAbsolutePath()
                                    .toString());
            assertEquals("2 refusals\nbefore between", cluster.output("""
                    set -e
                    cc -Wall -Wextra -Werror -shared -fPIC -o failing-sync.so "$SOURCE"
                    LD_PRELOAD=$PWD/failing-sync.so FAILING_SYNC=$PWD/failing sluice up --config "$TESTBED" >&2
                    try() { sbatch -QH -J "$1" --wrap true 2>>refusals || true; }
                    try before
                    touch failing; try first; rm failing
                    try between
                    touch failing; try second
                    kill -9 "$(<"$SLUICE_HOME/sluice.pid")"
                    sluice up >&2
                    echo "$(grep -c 'I/O error.*Nothing was changed' refusals) refusals"
                    squeue -h -S i -o %j | xargs"""));
        }
    }
}
