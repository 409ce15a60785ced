package sluice.app.fabric;

import java.util.OptionalInt;
import sluice.app.daemon.Arguments;
import sluice.fabric.graph.Device;
import sluice.fabric.mad.MadChannel;
import sluice.fabric.mad.Pacing;
import sluice.fabric.umad.PortChoice;
import sluice.fabric.umad.UmadTransport;
import sluice.model.text.Digits;

/** The options by which a verb is told which InfiniBand port to use, and how hard. */
final class PortOptions {
    static final String SYNOPSIS = "[--adapter NAME] [--port NUMBER] [--window PACKETS]";
    static final String HELP = """
              --adapter NAME, --port NUMBER
                                   as `ibstat` lists them; otherwise the first port that is active, or has a link
              --window PACKETS     the most that may await an answer at once (%d); lower it if switches drop them
            """.formatted(Pacing.DEFAULT.window());

    private PortOptions() {}

    static MadChannel open(Arguments arguments) {
        var choice = new PortChoice(arguments.value("--adapter"), number(arguments, "--port", 0, Device.MAX_PORTS));
        int window = number(arguments, "--window", 1, Pacing.MAX_WINDOW).orElse(Pacing.DEFAULT.window());
        return MadChannel.open(UmadTransport.open(choice), Pacing.DEFAULT.withWindow(window));
    }

    static OptionalInt number(Arguments arguments, String option, int least, int most) {
        if (!arguments.has(option)) return OptionalInt.empty();
        long value = Digits.value(arguments.value(option).orElseThrow());
        if (value < least || value > most) {
            throw arguments.misuse(option + " takes a whole number from " + least + " to " + most + ".");
        }
        return OptionalInt.of((int) value);
    }
}
