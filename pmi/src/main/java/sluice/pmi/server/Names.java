package sluice.pmi.server;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Published names. One node keeps them for the whole step, and the others ask it. A rank has one question open at a time, so
 * its last answer is all that the keeper needs to carry out a repeated question only once.
 */
final class Names {
    enum Verb {
        PUBLISH,
        UNPUBLISH,
        LOOK_UP
    }

    private record Open(int id, Consumer<Optional<String>> then) {}

    private record Answered(int id, Optional<String> port) {}

    private final Effects effects;
    private final boolean keeper;
    private final Table ports = new Table("the published names");
    private final Map<Integer, Open> open = new HashMap<>();
    private final Map<Integer, Answered> lastAnswers = new HashMap<>();
    private int questions;

    Names(Effects effects, boolean keeper) {
        this.effects = effects;
        this.keeper = keeper;
    }

    /** {@code then} gets the name's port, or nothing if the request failed. */
    void request(int rank, Verb verb, String name, String port, Consumer<Optional<String>> then) {
        if (keeper) {
            then.accept(carryOut(verb, name, port));
        } else if (open.putIfAbsent(rank, new Open(++questions, then)) == null) {
            effects.ask(
                    rank, questions, new Packet().add(verb.name(), name, port).take());
        } else {
            then.accept(Optional.empty());
        }
    }

    byte[] answer(int asker, int id, byte[] question) {
        Answered last = lastAnswers.get(asker);
        if (last == null || last.id() < id) {
            List<String> texts = Packet.texts(question);
            last = new Answered(id, carryOut(Verb.valueOf(texts.get(0)), texts.get(1), texts.get(2)));
            lastAnswers.put(asker, last);
        }
        var answer = new Packet();
        last.port().ifPresent(answer::add);
        return answer.take();
    }

    void answered(int rank, int id, byte[] answer) {
        Open question = open.get(rank);
        if (question == null || question.id() != id) return;
        open.remove(rank);
        question.then().accept(Packet.texts(answer).stream().findFirst());
    }

    private Optional<String> carryOut(Verb verb, String name, String port) {
        return switch (verb) {
            case LOOK_UP -> Optional.ofNullable(ports.get(name));
            case UNPUBLISH -> Optional.ofNullable(ports.remove(name));
            case PUBLISH -> {
                if (ports.get(name) != null) yield Optional.empty();
                ports.put(name, port);
                yield Optional.of(port);
            }
        };
    }
}
