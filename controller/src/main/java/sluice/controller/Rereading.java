package sluice.controller;

import java.util.function.Function;
import java.util.function.Supplier;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.config.SlurmConf;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;

/** Reads the configuration files again, on the thread of whoever asks, so that a slow disk never holds up the writer. */
final class Rereading {
    private volatile Supplier<SlurmConf.Loaded> files = () -> {
        throw new Refused(Code.UNSUPPORTED, "This controller was not started from files.", "Restart it.");
    };

    private final Runnable afterwards;

    Rereading(Runnable afterwards) {
        this.afterwards = afterwards;
    }

    void from(Supplier<SlurmConf.Loaded> source) {
        files = source;
    }

    /** One at a time, so that an older reading cannot overtake a newer one. */
    synchronized Reply reconfigure(Function<Command.Reconfigure, Reply> writer) {
        SlurmConf.Loaded loaded;
        try {
            loaded = files.get();
        } catch (Refused bad) {
            Refusal refusal = bad.refusal();
            throw new Refused(
                    refusal.code(),
                    refusal.cause(),
                    (refusal.remedy() + " The old configuration stays in force.").strip());
        }
        Reply reply = writer.apply(new Command.Reconfigure(loaded.config(), loaded.warnings()));
        afterwards.run();
        return reply;
    }
}
