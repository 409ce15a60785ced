package sluice.fabric.manage;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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
    private final Reception reception;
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
        reception = new Reception(channel, role, alarm, rivals::noteHandover);
        channel.serve(reception);
    }

    /**
     * Brings the subnet up, or as much of it as can be. Returns whether every link that exists is active and routed; if not, the log
     * says why. Throws {@link Refused} if the subnet has another master.
     */
    public boolean runOnce() throws InterruptedException {
        var term = new Term(channel, settings, lids, Optional.empty());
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
        var term = new Term(channel, settings, lids, Optional.of(reception.newAdministrator()));
        Duration pause = REST;
        while (true) {
            long start = System.nanoTime();
            switch (election.hold()) {
                case Election.Result.Lost(Guid master) -> {
                    return master;
                }
                case Election.Result.Won(Survey survey) -> {
                    long sweepNanos = System.nanoTime() - start;
                    Term.Outcome outcome = term.setUp(survey);
                    status.passed(outcome);
                    boolean up = outcome.problems().isEmpty();
                    // Trouble may pass by itself, so it is looked at again: soon at first, then less and less often.
                    pause = up ? REST : Collections.min(List.of(pause.multipliedBy(2), settings.interval()));
                    awaitChange(
                            term,
                            outcome.survey(),
                            up ? settings.interval() : pause,
                            up ? start + sweepNanos * SHARE_FOR_FULL_SWEEPS : start);
                }
            }
            Thread.sleep(REST);
        }
    }

    /** Serves multicast, and looks at the switches now and then, until there is a reason to sweep. */
    private void awaitChange(Term term, Survey left, Duration betweenLooks, long sweepDueNanos)
            throws InterruptedException {
        long nextLook = System.nanoTime() + betweenLooks.toNanos();
        while (true) {
            Set<Alarm.Reason> reasons = alarm.await(nextLook);
            if (reasons.contains(Alarm.Reason.FABRIC_CHANGED)) return;
            if (reasons.contains(Alarm.Reason.GROUPS_CHANGED)) {
                Term.Outcome outcome = term.updateMulticast(left);
                if (!left.gaps().containsAll(outcome.problems())) return;
                left = outcome.survey();
            }
            if (System.nanoTime() - nextLook < 0) continue;
            if (System.nanoTime() - sweepDueNanos > 0) {
                term.doubtSomeTables(left.fabric());
                return;
            }
            if (!surveyor.seemsUnchanged(left)) return;
            nextLook = System.nanoTime() + betweenLooks.toNanos();
        }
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
