package sluice.app.faults;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The server has a small tmpfs. First its tables cannot grow; then its log cannot, which stops it. */
class FullPostgresIT {
    private static final String POSTGRES =
            "POSTGRES='" + Path.of("../store/src/test/postgres").toAbsolutePath() + "'\n";

    @Test
    void aFullServerRefusesJobsAndLosesNothingAndTheControllerCarriesOn() {
        assumeTrue(
                new UnixSystem().getUid() == 0, "needs root: PostgreSQL will not run as the root of a user namespace");
        try (var cluster = new MountedCluster()) {
            assumeTrue(
                    cluster.output(POSTGRES + "\"$POSTGRES\" installed || echo no")
                            .isEmpty(),
                    "Debian's postgresql is not installed");
            assertEquals("""
                    sbatch: error: The disk that holds URL is full. Nothing was changed.
                    FAILED|7:0
                    FAILED|8:0
                    each acknowledged job is there, and no other
                    the same daemon""", cluster.output(POSTGRES + """
                    server=$SANDBOX/server
                    mkdir "$server"; mount -n -t tmpfs -o size=128m,mode=711 none "$server"
                    trap 'set +e; scancel --me; sluice down >&2; "$POSTGRES" stop "$server"' EXIT
                    "$POSTGRES" start "$server"
                    url=$("$POSTGRES" database "$server" sluice)
                    sluice up --config "$TESTBED" --store "$url" --store-password-file "$server/password" >&2
                    daemon=$(<"$SLUICE_HOME/sluice.pid")
                    fill() { ! cat /dev/zero >"$server/filler" 2>/dev/null; }
                    exiting() { submit --wrap "touch begun.$1; until [ -e go.$1 ]; do sleep 0.05; done; touch ended.$1; exit $1"; }
                    finish() { eventually test -e "begun.$1"; touch "go.$1"; eventually test -e "ended.$1"; }
                    outcome() { await_end "$1"; sacct -nPX -j "$1" -o State,ExitCode; }
                    first=$(exiting 7) second=$(exiting 8)
                    printf '%s\\n' "$first" "$second" >acknowledged

                    fill
                    while submit -H --wrap "true $RANDOM" >>acknowledged 2>refusal; do :; done
                    sed "s,$url,URL," refusal | grep -o '.*changed\\.'
                    finish 7
                    rm "$server/filler"
                    outcome "$first"

                    fill
                    while "$POSTGRES" query "$server" sluice 'SELECT txid_current(), pg_switch_wal()' >&2; do :; done
                    finish 8
                    rm "$server/filler"
                    "$POSTGRES" stop "$server" || true
                    eventually "$POSTGRES" start "$server"
                    outcome "$second"

                    submit --wait --wrap true >>acknowledged
                    squeue -h -t all -S i -o %i | cmp - acknowledged && echo 'each acknowledged job is there, and no other'
                    [[ $(<"$SLUICE_HOME/sluice.pid") == "$daemon" ]] && echo 'the same daemon'"""));
        }
    }
}
