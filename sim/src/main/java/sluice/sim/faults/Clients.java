package sluice.sim.faults;

import static sluice.sim.faults.Violation.require;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import sluice.controller.writer.Input;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.job.JobId;
import sluice.model.user.Caller;
import sluice.model.user.User;

/** The commands that wait for their answers. One that loses its connection asks again under the same id. */
final class Clients {
    static final Caller ADMINISTRATOR = new Caller(new User(0, "root", 0, "root"), true);

    private final Dice dice;
    private final Truth truth;
    private final MemoryJournal stored;
    private final Consumer<Input> controller;
    private final List<Input.Request> waiting = new ArrayList<>();
    private int requests;

    Clients(Dice dice, Truth truth, MemoryJournal stored, Consumer<Input> controller) {
        this.dice = dice;
        this.truth = truth;
        this.stored = stored;
        this.controller = controller;
    }

    void ask(Caller caller, Command<?> command) {
        if (command instanceof Command.Submit submit) truth.submitted(submit);
        waiting.add(send("request" + requests++, caller, command));
    }

    /** Each loses its connection with a chance of one in so many, and with it any answer that was on its way. */
    void disconnect(int oneIn) {
        waiting.replaceAll(old -> dice.oneIn(oneIn) ? send(old.id(), old.caller(), old.command()) : old);
    }

    void collectAnswers() {
        waiting.removeIf(this::collectAnswer);
    }

    boolean areAnswered() {
        return waiting.isEmpty();
    }

    private Input.Request send(String id, Caller caller, Command<?> command) {
        var request = new Input.Request(id, caller, command, new CompletableFuture<>());
        controller.accept(request);
        return request;
    }

    private boolean collectAnswer(Input.Request request) {
        CompletableFuture<Reply> answer = request.answer();
        if (!answer.isDone()) return false;
        if (!(request.command() instanceof Command.Submit submit)) return true;
        if (answer.isCompletedExceptionally()) {
            truth.refused(Truth.nameOf(submit));
            return true;
        }
        JobId id = ((Reply.Submitted) answer.resultNow()).id();
        require(stored.attempts().containsKey(id), "job %s was acknowledged, but is not stored", id);
        truth.acknowledged(Truth.nameOf(submit), id);
        return true;
    }
}
