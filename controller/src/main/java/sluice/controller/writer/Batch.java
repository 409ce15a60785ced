package sluice.controller.writer;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import sluice.core.Core;
import sluice.core.control.Past;
import sluice.core.state.Decision;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.job.Job;
import sluice.model.job.JobRef;
import sluice.model.job.JobState;
import sluice.model.job.Mail;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.node.Observation;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.store.Journal;

/** The inputs of one transaction: what they wrote, and what waits for its commit. */
final class Batch {
    private final Journal journal;
    private final Instant now;
    private final Decision all = new Decision(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    private final List<Runnable> answers = new ArrayList<>();

    Batch(Journal journal, Instant now) {
        this.journal = journal;
        this.now = now;
    }

    void decide(Core core, Input input) {
        switch (input) {
            case Input.Report(NodeReport report) -> add(core.hear(report, now));
            case Input.Observed(Observation observation) -> add(core.notice(observation, now));
            case Input.Purge purge -> {
                int done = journal.purge(purge.ids(), purge.endedBefore());
                answers.add(() -> purge.answer().complete(done));
            }
            case Input.Request request -> {
                try {
                    Reply reply = journal.replyTo(request.id()).orElseGet(() -> execute(core, request));
                    answers.add(() -> request.answer().complete(reply));
                } catch (Refused refused) {
                    answers.add(() -> request.answer().completeExceptionally(refused));
                }
            }
        }
    }

    void add(Decision decision) {
        journal.write(decision.events());
        all.events().addAll(decision.events());
        all.orders().addAll(decision.orders());
        decision.letters().forEach(letter -> all.letters().add(withVerdict(letter)));
    }

    /** A launch is dropped if the batch went on to give its step up, as after a reboot: it would run unaccounted for. */
    Decision decision() {
        var over = new HashSet<NodeOrder>();
        for (NodeOrder order : all.orders()) if (order instanceof NodeOrder.Forget) over.add(order);
        all.orders()
                .removeIf(order -> order instanceof NodeOrder.Launch
                        && over.contains(new NodeOrder.Forget(order.node(), order.key())));
        return all;
    }

    void answer() {
        answers.forEach(Runnable::run);
    }

    private Reply execute(Core core, Input.Request request) {
        Command<?> command = request.command();
        if (command instanceof Command.Submit || command instanceof Command.SubmitGraph) {
            journal.shortage().ifPresent(shortage -> {
                throw new Refused(Code.STORE_FAILED, shortage, "No job was submitted. Free some space, and try again.");
            });
        }
        var past = new Past(new HashMap<>(), new HashMap<>());
        Past.outcomesNeeded(command).forEach(ref -> past.outcomes().put(ref, journal.outcome(ref)));
        Past.recordsNeeded(command).forEach(ref -> past.ended().put(ref, journal.ended(ref)));
        Core.Answer answer = core.decide(request.caller(), command, past, now);
        Decision decision = answer.decision();
        add(decision);
        // What changed nothing is safe to decide again, and needs no commit.
        if (!decision.events().isEmpty()) journal.remember(request.id(), answer.reply(), now);
        return answer.reply();
    }

    /** Whether an array failed depends on all its tasks, which only the store still knows. */
    private Decision.Letter withVerdict(Decision.Letter letter) {
        if (letter.type() != Mail.Type.END) return letter;
        Job job = letter.job();
        boolean failed = letter.wholeArray()
                ? journal.outcome(JobRef.of(job.family())).anyFailed()
                : job.state() != JobState.COMPLETED;
        return failed ? new Decision.Letter(job, Mail.Type.FAIL, letter.wholeArray()) : letter;
    }
}
