package sluice.app.scale;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import sluice.app.home.Home;
import sluice.app.machine.SystemUsers;
import sluice.cli.Commands;
import sluice.cli.client.ClientServer;
import sluice.controller.Callers;
import sluice.controller.Controller;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.config.SlurmConf;
import sluice.model.user.Caller;
import sluice.store.sqlite.SqliteStore;

/**
 * What bench/scale runs in the daemon's place: the real store, controller and socket, with {@link SimulatedNodes}. It
 * answers each line of its input with a line of numbers, and ends with its input.
 */
public final class Host {
    private static final int SUBMITTERS = 500;
    private static final int ENDS_A_SECOND = 20_000;

    private final SimulatedNodes nodes = new SimulatedNodes();
    private final AtomicInteger submitted = new AtomicInteger();
    private final Controller controller;

    private Host(Home home, SqliteStore store) throws IOException, InterruptedException {
        ClusterConfig config = SlurmConf.parse(
                        "slurm.conf", Files.readAllBytes(home.folder().resolve("slurm.conf")), _ -> new byte[0])
                .config();
        controller = new Controller(config, store.journal(), store.history(), nodes, new SystemUsers());
        List<String> names = config.nodes().stream().map(NodeConfig::name).toList();
        nodes.register(names, controller::report);
        controller.start();
        if (!controller.awaitNodes(names, Duration.ofMinutes(5))) throw new IllegalStateException("nodes are missing");
        Callers callers = controller.callers(home.ownerUid(), false);
        ClientServer.start(
                home.socket(),
                (terminal, user) -> Commands.run(
                        terminal, callers.local(user, terminal.invocation().id())));
    }

    public static void main(String[] arguments) throws IOException, InterruptedException, ExecutionException {
        Home home = Home.fromLauncher();
        System.setProperty("org.sqlite.tmpdir", home.folder().toString());
        Path file = Files.createDirectories(home.state()).resolve("sluice.db");
        try (var store = SqliteStore.open(file)) {
            if (arguments[0].equals("past")) Past.write(store.journal(), Integer.parseInt(arguments[1]));
            else new Host(home, store).serve();
        }
    }

    private void serve() throws IOException, InterruptedException, ExecutionException {
        System.out.println(nodes.launches());
        var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.split(" ", -1);
            System.out.println(
                    switch (words[0]) {
                        case "fill" -> fill(Integer.parseInt(words[1]), new Mix(words[2].equals("own")));
                        case "churn" -> churn(Integer.parseInt(words[1]));
                        case "heap" -> liveHeapBytes();
                        default -> throw new IllegalArgumentException(line);
                    });
        }
        controller.close();
    }

    /** Submits jobs one by one until so many wait, and returns how many that took. */
    private long fill(int waiting, Mix mix) throws InterruptedException, ExecutionException {
        var submitters = new ArrayList<Future<?>>();
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < SUBMITTERS; i++) {
                submitters.add(threads.submit(() -> {
                    while (submitted.get() - nodes.launches() < waiting) submit(submitted.incrementAndGet(), mix);
                }));
            }
        }
        for (Future<?> submitter : submitters) submitter.get();
        return submitted.get();
    }

    private void submit(int number, Mix mix) {
        String invocation = Long.toHexString(System.currentTimeMillis()) + "-" + number;
        controller.session(new Caller(Mix.owner(number), false), invocation).execute("submit", mix.submission(number));
    }

    /** Ends running jobs, oldest first, until so many others have started, and returns how many did. */
    private long churn(int starts) {
        long before = nodes.launches();
        long began = System.nanoTime();
        for (long ended = 0; nodes.launches() - before < starts; LockSupport.parkNanos(1_000_000)) {
            long due = (System.nanoTime() - began) * ENDS_A_SECOND / 1_000_000_000;
            while (ended < due && nodes.endOldest(controller::report)) ended++;
        }
        return nodes.launches() - before;
    }

    private static long liveHeapBytes() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
