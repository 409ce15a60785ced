package sluice.app.faults;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import sluice.app.TestCluster;

/** A cluster whose scripts share a mount namespace of their own, and so may mount what they like. It is not started. */
final class MountedCluster implements AutoCloseable {
    private final TestCluster cluster = TestCluster.notStarted();
    private final String enter;

    MountedCluster() {
        boolean root = cluster.output("id -u").equals("0");
        String unshare = root ? "unshare --mount " : "unshare --mount --map-root-user ";
        boolean possible = cluster.run("command -v nsenter && " + unshare + "mount -n -t tmpfs none \"$PWD\"")
                        .status()
                == 0;
        if (!possible) cluster.close();
        assumeTrue(possible, "needs util-linux, and root or user namespaces, to mount in private");
        cluster.inBackground("exec " + unshare + "sh -c 'echo $$ >../holder; exec sleep infinity'");
        cluster.await("test -s ../holder");
        enter = "nsenter --target " + cluster.output("cat ../holder") + " --mount --wd=. "
                + (root ? "" : "--user --preserve-credentials ");
        cluster.sandbox()
                .export("LIB", TestCluster.TESTBED.resolveSibling("lib.sh").toString());
    }

    /** What a script prints, less the last line's end. Each of its lines must succeed. */
    String output(String script) {
        String whole = "cd \"$SANDBOX/work\"; . \"$LIB\"; set -e\n" + script;
        return cluster.output(enter + "bash -c '" + whole.replace("'", "'\\''") + "'");
    }

    @Override
    public void close() {
        try (cluster) {
            output("if squeue; then scancel --me; eventually prints '' squeue -h || true; sluice down; fi");
        }
    }
}
