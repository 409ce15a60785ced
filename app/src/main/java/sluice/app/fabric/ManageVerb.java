package sluice.app.fabric;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import sluice.app.daemon.Arguments;
import sluice.fabric.graph.Guid;
import sluice.fabric.mad.MadChannel;
import sluice.fabric.manage.Settings;
import sluice.fabric.manage.SubnetManager;
import sluice.fabric.routing.Engine;
import sluice.fabric.smp.SmInfo;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;

/** {@code sluice fabric manage}: the subnet manager, in the foreground, logging to standard error. */
final class ManageVerb {
    static final Verb VERB = new Verb(
            "manage [--once] [--engine NAME] [--take-over] [--priority NUMBER] [--interval SECONDS] [--subnet-prefix HEX] "
                    + PortOptions.SYNOPSIS,
            """
            Be the subnet manager: give out LIDs, route, activate ports, and follow changes until stopped.

              --once               bring the subnet up and exit: 0 if all of it is up, 1 if not, 2 on any other trouble
              --engine NAME        how to route: %s (%s)
              --take-over          displace a live master; otherwise stand by or, with --once, refuse
              --priority NUMBER    0 to 15; decides between managers that start together (0; with --take-over, 15)
              --interval SECONDS   between looks at a fabric that sends no trap, or at another master (%d)
              --subnet-prefix HEX  the first half of every port's GID (fe80000000000000)
            """.formatted(String.join(", ", Engine.names()), Engine.DEFAULT, Settings.DEFAULT_INTERVAL.toSeconds())
                    + PortOptions.HELP,
            ManageVerb::run);

    private static final int NOT_UP = 1;
    private static final int MAX_INTERVAL_SECONDS = 86_400;

    private ManageVerb() {}

    private static int run(Arguments arguments) {
        arguments.operands(0);
        Settings settings = settings(arguments);
        boolean once = arguments.has("--once");
        try (var _ = new StopSignal(once ? NOT_UP : 0);
                MadChannel channel = PortOptions.open(arguments)) {
            var manager = new SubnetManager(channel, settings);
            if (once) return manager.runOnce() ? 0 : NOT_UP;
            manager.run();
        } catch (InterruptedException | CancellationException _) {
            // Only the signal interrupts us.
        }
        return once ? NOT_UP : 0;
    }

    private static Settings settings(Arguments arguments) {
        boolean takeOver = arguments.has("--take-over");
        int priority = PortOptions.number(arguments, "--priority", 0, SmInfo.MAX_PRIORITY)
                .orElse(takeOver ? SmInfo.MAX_PRIORITY : 0);
        int seconds = PortOptions.number(arguments, "--interval", 1, MAX_INTERVAL_SECONDS)
                .orElse((int) Settings.DEFAULT_INTERVAL.toSeconds());
        long prefix = arguments
                .value("--subnet-prefix")
                .map(text -> Guid.parse(text)
                        .orElseThrow(() -> arguments.misuse("--subnet-prefix takes up to 16 hexadecimal digits."))
                        .value())
                .orElse(Settings.DEFAULT_PREFIX);
        Optional<Path> folder =
                Optional.ofNullable(System.getProperty("sluice.home")).map(home -> Path.of(home, "fabric"));
        Engine engine = arguments.value("--engine").map(ManageVerb::engine).orElse(Engine.DEFAULT);
        return new Settings(engine, priority, takeOver, Duration.ofSeconds(seconds), prefix, folder);
    }

    private static Engine engine(String name) {
        return Engine.named(name)
                .orElseThrow(() -> new Refused(
                        Code.BAD_VALUE,
                        "There is no routing engine " + Excerpt.of(name) + ".",
                        "Choose one of " + String.join(", ", Engine.names()) + "."));
    }
}
