package sluice.app.fuzz;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import sluice.api.Cluster;
import sluice.api.Users;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.sbatch.Sbatch;
import sluice.cli.terminal.CallerFileException;
import sluice.cli.terminal.Invocation;
import sluice.cli.terminal.InvocationBuilder;
import sluice.cli.terminal.Terminal;
import sluice.core.Core;
import sluice.core.control.Past;
import sluice.core.state.Decision;
import sluice.model.command.Command;
import sluice.model.config.ClusterConfig;
import sluice.model.config.SlurmConf;
import sluice.model.event.SavedState;
import sluice.model.node.NodeReport;
import sluice.model.text.Text;
import sluice.model.user.Caller;
import sluice.model.user.User;

/** The target for #SBATCH lines: a script goes through the real sbatch, and the real core admits and schedules it. */
final class Submission {
    private static final Instant NOW = Instant.parse("2030-01-01T12:00:00Z");
    private static final Caller CALLER = new Caller(new User(1000, "ada", 100, "users"), false);
    private static final Sbatch SBATCH = new Sbatch();

    private static final ClusterConfig CONFIG =
            SlurmConf.parse("slurm.conf", Text.encode("""
                    GresTypes=gpu
                    Licenses=solver:4
                    NodeName=n[1-2] Sockets=2 CoresPerSocket=2 ThreadsPerCore=2 RealMemory=8000 Features=intel
                    NodeName=n[3-4] CPUs=4 RealMemory=16000 Features=amd,fast Gres=gpu:a100:2
                    PartitionName=main Nodes=n[1-4] Default=YES
                    PartitionName=short Nodes=n[1-2] MaxTime=10
                    """), _ -> new byte[0]).config();

    private static final Invocation INVOCATION = InvocationBuilder.builder()
            .id("1")
            .command("sbatch")
            .arguments(List.of())
            .environment(Map.of("PATH", "/bin"))
            .directory("/home/ada")
            .host("login")
            .limits(List.of())
            .errorIsTerminal(true)
            .build();

    private Submission() {}

    static void submit(byte[] script) {
        Terminal terminal = fake(Terminal.class, (_, method, arguments) -> switch (method.getName()) {
            case "invocation" -> INVOCATION;
            case "readAllInput" -> script;
            case "recall" -> Optional.empty();
            case "readFile", "stat" -> throw new CallerFileException(CallerFileException.NO_SUCH_FILE, "No such file");
            case "remember" -> throw Exit.silently(0); // Only --wait does, and the job would never end.
            case "atomically" -> {
                ((Runnable) arguments[0]).run();
                yield null;
            }
            default -> null;
        });
        try {
            SBATCH.run(new Context(terminal, fake(Cluster.class, Submission::serve), InstantSource.fixed(NOW)));
        } catch (Exit _) {
            // It is how a command refuses.
        }
    }

    private static Object serve(Object cluster, Method method, Object[] arguments) {
        return switch (method.getName()) {
            case "config" -> CONFIG;
            case "caller" -> CALLER;
            case "users" -> fake(Users.class, (_, _, _) -> Optional.empty());
            case "execute" -> {
                var core = new Core(CONFIG, SavedState.EMPTY, NOW);
                CONFIG.nodes().forEach(node -> boot(core, node.name()));
                Core.Answer answer = core.decide(CALLER, (Command<?>) arguments[1], Past.NONE, NOW);
                core.advance(NOW);
                yield answer.reply();
            }
            default -> throw new AssertionError(method);
        };
    }

    private static Decision boot(Core core, String node) {
        return core.hear(new NodeReport.Inventory(node, "boot", List.of(), List.of()), NOW);
    }

    private static <T> T fake(Class<T> type, InvocationHandler behaviour) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, behaviour));
    }
}
