package sluice.sim.faults;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport.StepEnded;
import sluice.model.step.StepKey;
import sluice.model.step.StopCause;
import sluice.node.spool.Claim;

/** What a node has that outlives its agent: a spool that is never synced, supervisors, and the processes of dead ones. */
final class Machine {
    private final String name;
    private final Clocks clocks;
    private final Dice dice;
    private final Truth truth;
    private final Map<StepKey, Claim> claims = new LinkedHashMap<>();
    private final Map<StepKey, Supervisor> supervisors = new LinkedHashMap<>();
    private final Set<StepKey> strays = new LinkedHashSet<>();

    /** Claims that were removed, and that a loss of power may bring back. */
    private final Map<StepKey, Claim> removed = new LinkedHashMap<>();

    private int boots;
    private boolean full;

    Machine(String name, Clocks clocks, Dice dice, Truth truth) {
        this.name = name;
        this.clocks = clocks;
        this.dice = dice;
        this.truth = truth;
    }

    String name() {
        return name;
    }

    String bootId() {
        return "boot " + boots;
    }

    Instant now() {
        return clocks.on(name);
    }

    Map<StepKey, Claim> claims() {
        return claims;
    }

    Map<StepKey, Supervisor> supervisors() {
        return supervisors;
    }

    /** The steps that have processes here. */
    List<StepKey> occupants() {
        var all = new ArrayList<>(supervisors.keySet());
        all.addAll(strays);
        return all;
    }

    /** As the real one, a supervisor runs nothing if the step has a claim already. */
    void launch(NodeOrder.Launch launch) throws IOException {
        checkRoom();
        if (claims.putIfAbsent(launch.key(), new Claim.Held(Claim.Terms.NONE)) != null) return;
        truth.executed(launch);
        supervisors.put(launch.key(), new Supervisor(launch, clocks, dice));
    }

    void claimAsStopped(StepKey key, StopCause cause, Instant now) throws IOException {
        if (claims.containsKey(key)) throw new FileAlreadyExistsException(key.toString());
        checkRoom();
        claims.put(key, new Claim.Ended(StepEnded.without(name, key, now, cause)));
    }

    void clearUpAfter(StepKey key) {
        strays.remove(key);
    }

    void forget(StepKey key) {
        Claim claim = claims.remove(key);
        if (claim != null && dice.oneIn(8)) removed.put(key, claim);
    }

    /** Ends the steps whose time has come. */
    void run() {
        supervisors.values().removeIf(supervisor -> {
            StepEnded end = supervisor.poll();
            if (end == null) return false;
            if (end.stoppedFor() == null) truth.exited(end.key(), end.exit());
            claims.put(end.key(), new Claim.Ended(end));
            return true;
        });
    }

    void killASupervisor() {
        if (supervisors.isEmpty()) return;
        StepKey key = dice.pick(List.copyOf(supervisors.keySet()));
        supervisors.remove(key);
        strays.add(key);
        claims.put(key, new Claim.Lost());
    }

    void fillSpool(boolean filled) {
        full = filled;
    }

    /** Each claim may be kept, torn or gone. */
    void losePower() {
        boots++;
        supervisors.clear();
        strays.clear();
        removed.forEach(claims::putIfAbsent);
        removed.clear();
        for (StepKey key : List.copyOf(claims.keySet())) {
            if (claims.get(key) instanceof Claim.Ended && dice.oneIn(2)) continue;
            truth.exitLost(key);
            if (dice.oneIn(2)) claims.put(key, new Claim.Lost());
            else claims.remove(key);
        }
    }

    private void checkRoom() throws IOException {
        if (full) throw new IOException("No space left on device");
    }
}
