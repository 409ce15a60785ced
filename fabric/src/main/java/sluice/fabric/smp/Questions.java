package sluice.fabric.smp;

import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import sluice.fabric.mad.Batch;
import sluice.fabric.mad.Complaints;
import sluice.fabric.mad.Mad;
import sluice.fabric.mad.MadChannel;
import sluice.fabric.mad.Packet;

/** A {@link Batch} of subnet management packets whose answers are checked. One that makes no sense is logged, and asked for again. */
public final class Questions {
    private static final int MAX_NONSENSE = 4;

    private final Complaints complaints = new Complaints(Questions.class);
    private final Batch batch;

    public Questions(MadChannel channel) {
        batch = new Batch(channel);
    }

    /** A failure is told as what the other end did: "did not answer". */
    public <T extends Attribute> void ask(
            Packet request, Function<byte[], T> type, Consumer<T> onAnswer, Consumer<String> onFailure) {
        ask(
                request,
                data -> type.apply(data).isPlausible(),
                data -> onAnswer.accept(type.apply(data)),
                onFailure,
                MAX_NONSENSE);
    }

    /** For an attribute of which any bytes make sense. */
    public void ask(Packet request, Consumer<byte[]> onAnswer, Consumer<String> onFailure) {
        ask(request, _ -> true, onAnswer, onFailure, 1);
    }

    /** Sets a block of a table. A node answers with what it has stored, which must be the same. */
    public void store(Packet request, Runnable onStored, Consumer<String> onFailure) {
        ask(
                request,
                data -> Arrays.equals(data, Smp.data(request.mad())),
                _ -> onStored.run(),
                onFailure,
                MAX_NONSENSE);
    }

    /** See {@link Batch#finish}. */
    public void finish() {
        batch.finish();
    }

    /** See {@link Batch#abandon}. */
    public void abandon() {
        batch.abandon();
    }

    private void ask(
            Packet request, Predicate<byte[]> sound, Consumer<byte[]> onAnswer, Consumer<String> onFailure, int tries) {
        Consumer<Mad> check = answer -> {
            byte[] data = Smp.data(answer);
            if (answer.status() != 0) {
                onFailure.accept("refused with status 0x" + Integer.toHexString(answer.status()));
            } else if (sound.test(data)) {
                onAnswer.accept(data);
            } else {
                complaints.warn("Ignored a malformed answer (" + answer + ").");
                if (tries > 1) ask(request, sound, onAnswer, onFailure, tries - 1);
                else onFailure.accept("gave malformed answers");
            }
        };
        batch.ask(request, check, () -> onFailure.accept("did not answer"));
    }
}
