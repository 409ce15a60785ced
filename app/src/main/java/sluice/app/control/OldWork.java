package sluice.app.control;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import sluice.app.home.Deadline;
import sluice.app.home.Folders;
import sluice.app.home.Home;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.node.AgentSettings;
import sluice.node.spool.Claim;
import sluice.node.spool.Spool;
import sluice.node.spool.StepPlace;

/** What a home's spool holds when its machine changes clusters. The next cluster would take it for its own jobs. */
record OldWork(Home home) {
    private static final Duration KILL_PATIENCE = Duration.ofMinutes(1);

    boolean stillRuns() throws IOException {
        if (!Files.exists(home.spool())) return false;
        Spool spool = spool();
        for (StepPlace place : spool.claimed()) {
            if (spool.inspect(place) instanceof Claim.Held) return true;
        }
        return false;
    }

    /** Kills the steps, which their controller has given up, and forgets them. No daemon may be running. */
    void discard() throws IOException {
        if (!Files.exists(home.spool())) return;
        Spool spool = spool();
        List<StepPlace> steps = spool.claimed();
        spool.clearUpAfter(steps);
        var deadline = new Deadline(KILL_PATIENCE);
        while (stillRuns()) {
            if (deadline.pause()) continue;
            throw new Refused(
                    Code.NODES_BUSY,
                    "Jobs from this machine's earlier membership do not end.",
                    "End their processes, or reboot, and run this again.");
        }
        Folders.delete(home.spool());
    }

    private Spool spool() throws IOException {
        return new Spool(home.spool(), AgentSettings.thisBoot());
    }
}
