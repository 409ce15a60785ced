package sluice.cli.sbatch;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import sluice.api.Cluster;
import sluice.cli.Commands;
import sluice.cli.terminal.CallerFileException;
import sluice.cli.terminal.Invocation;
import sluice.cli.terminal.InvocationBuilder;
import sluice.cli.terminal.Terminal;
import sluice.model.command.Reply;
import sluice.model.config.ClusterConfig;
import sluice.model.job.JobId;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Bytes;

/** A run of sbatch after a restart, when its script is no longer there. */
class SbatchRetryTest {
    private static final Invocation INVOCATION = InvocationBuilder.builder()
            .id("1")
            .command("sbatch")
            .arguments(List.of("job.sh"))
            .environment(Map.of())
            .directory("/home/ada")
            .host("login")
            .limits(List.of())
            .build();

    private final StringBuilder printed = new StringBuilder();

    @Test
    void itReportsTheJobThatTheEarlierRunMade() {
        assertEquals(0, Commands.run(terminalWithoutFiles(), cluster(Map.of("submit", new JobId(7)))));
        assertEquals("7\n", printed.toString());
    }

    @Test
    void withoutSuchAJobItReportsTheMissingFile() {
        assertEquals(1, Commands.run(terminalWithoutFiles(), cluster(Map.of())));
        assertEquals("sbatch: error: Unable to open file job.sh\n", printed.toString());
    }

    private Terminal terminalWithoutFiles() {
        return fake(Terminal.class, (_, method, arguments) -> switch (method.getName()) {
            case "invocation" -> INVOCATION;
            case "recall" -> Optional.empty();
            case "readFile" ->
                throw new CallerFileException(CallerFileException.NO_SUCH_FILE, "No such file or directory");
            case "out", "err" -> printed.append(arguments[0]);
            case "atomically" -> {
                ((Runnable) arguments[0]).run();
                yield null;
            }
            default -> throw new AssertionError(method);
        });
    }

    private static Cluster cluster(Map<String, JobId> jobsByKey) {
        return fake(Cluster.class, (_, method, arguments) -> switch (method.getName()) {
            case "config" -> ClusterConfig.DEFAULTS;
            case "script" -> Bytes.of("#!/bin/sh\n#SBATCH --parsable\nrm job.sh\n");
            case "execute" ->
                Optional.ofNullable(jobsByKey.get((String) arguments[0]))
                        .map(id -> new Reply.Submitted(id, List.of()))
                        .orElseThrow(() -> new Refused(Code.OVER_LIMIT, "A job needs a component.", ""));
            default -> throw new AssertionError(method);
        });
    }

    private static <T> T fake(Class<T> type, InvocationHandler behaviour) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, behaviour));
    }
}
