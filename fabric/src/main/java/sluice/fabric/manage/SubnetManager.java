package sluice.fabric.manage;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import sluice.fabric.graph.Guid;
import sluice.fabric.mad.MadChannel;
import sluice.fabric.sweep.Survey;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/**
 * Manages the subnet of one port, on the caller's thread, over a channel that the caller owns. An interrupt ends it with
 * InterruptedException or CancellationException. Whenever it ends, the fabric goes on forwarding as it was last told.
 */
public final class SubnetManager {
    /** A single run gives up after so many passes that leave no fewer problems than the best before them. */
    private static final int MAX_PASSES_WITHOUT_PROGRESS = 8;

    /** Between sweeps, so that the traps of one event are served together and a flapping link cannot keep us spinning. */
    private static final Duration REST = Duration.ofMillis(50);

    /** Some changes raise no trap and no flag. Full sweeps look for them during one part in so many of the time. */
    private static final int SHARE_FOR_FULL_SWEEPS = 100;

    private final MadChannel channel;
    private final Settings settings;
    private final Surveyor surveyor;
    private final Role role;
    private final Election election;
    private final Lids lids;
    private final Alarm alarm = new Alarm();
    private final StatusLog status = new StatusLog();

    public SubnetManager(MadChannel channel, Settings settings) {
        this.channel = channel;
        this.settings = settings;
        surveyor = new Surveyor(channel);
        role = new Role(channel, surveyor.ownNode().portGuid(), settings.priority());
        var rivals = new Rivals(channel, role);
        election = new Election(surveyor, role, rivals, settings.takeOver());
        lids = new Lids(settings.stateFolder().map(folder -> new LidFile(folder, role.port())));
        channel.serve(new Reception(channel, role, alarm, rivals::noteHandover));
    }

    /**
     * Brings the subnet up, or as much of it as can be. Returns whether every link that exists is active and routed; if not, the log
     * says why. Throws {@link Refused} if the subnet has another master.
     */
    public boolean runOnce() throws InterruptedException {
        var term = new Term(channel, settings, lids, false);
        int fewestProblems = Integer.MAX_VALUE;
        for (int fruitless = 0; fruitless < MAX_PASSES_WITHOUT_PROGRESS; Thread.sleep(REST)) {
            Survey survey = switch (election.hold()) {
                case Election.Result.Won(Survey swept) -> swept;
                case Election.Result.Lost(Guid master) -> throw managedBy(master);
            };
            Term.Outcome outcome = term.setUp(survey);
            if (outcome.problems().isEmpty() && !surveyor.seemsUnchanged(outcome.survey())) {
                outcome = new Term.Outcome(
                        outcome.survey(), List.of("The fabric changed while it was set up."), outcome.writes());
            }
            status.passed(outcome);
            int problems = outcome.problems().size();
            if (problems == 0) return true;
            fruitless = problems < fewestProblems ? 0 : fruitless + 1;
            fewestProblems = Math.min(fewestProblems, problems);
        }
        return false;
    }

    /** Manages the subnet whenever it has no other master, until interrupted or until the port fails. */
    public void run() throws InterruptedException {
        while (true) {
            try {
                status.standingBy(serveTerm());
            } catch (Refused refused) {
                if (refused.code() != Code.UNREACHABLE) throw refused;
                status.troubled(List.of(refused.refusal().explanation()));
            }
            Thread.sleep(settings.interval());
        }
    }

    /** Returns the master that ended it, or that kept it from beginning. */
    private Guid serveTerm() throws InterruptedException {
        var term = new Term(channel, settings, lids, true);
        Duration retry = REST;
        while (true) {
            long start = System.nanoTime();
            Election.Result result = election.hold();
            if (!(result instanceof Election.Result.Won(Survey survey)))
                return ((Election.Result.Lost) result).master();
            long nextFullSweep = start + (System.nanoTime() - start) * SHARE_FOR_FULL_SWEEPS;
            Term.Outcome outcome = term.setUp(survey);
            status.passed(outcome);
            if (outcome.problems().isEmpty()) {
                retry = REST;
                awaitChange(outcome.survey(), nextFullSweep);
            } else {
                awaitTrap(retry);
                retry = Collections.min(List.of(retry.multipliedBy(2), settings.interval()));
            }
            Thread.sleep(REST);
        }
    }

    private void awaitChange(Survey left, long nextFullSweep) throws InterruptedException {
        while (!awaitTrap(settings.interval())) {
            if (System.nanoTime() - nextFullSweep > 0 || !surveyor.seemsUnchanged(left)) return;
        }
    }

    /** Whether one came in that time. */
    private boolean awaitTrap(Duration limit) throws InterruptedException {
        return alarm.await(System.nanoTime() + limit.toNanos()).contains(Alarm.Reason.FABRIC_CHANGED);
    }

    private Refused managedBy(Guid master) {
        return new Refused(
                Code.CHANGED_MEANWHILE,
                "The subnet already has a master: the manager on port " + master + ".",
                master.equals(role.port())
                        ? "It runs on this very port: stop it first."
                        : "Stop it first, or add --take-over.");
    }
}
