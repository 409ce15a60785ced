package sluice.cli.srun;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import sluice.api.StepOutput;
import sluice.cli.relay.Lane;
import sluice.cli.terminal.Terminal;
import sluice.model.array.IndexSet;
import sluice.model.job.ExitStatus;
import sluice.model.signal.Signals;
import sluice.model.text.Text;

/**
 * How each task has ended, and which failures srun has yet to name. The relay's threads record and srun's own reads. The
 * caller remembers both facts, so a restart names each failure once.
 */
final class TaskBoard {
    private static final Comparator<ExitStatus> MILDEST_FIRST =
            Comparator.comparingInt(ExitStatus::shellStatus).thenComparingInt(ExitStatus::signal);

    private final Terminal terminal;

    /** Whether a failure like the one before it goes unnamed. */
    private final boolean terse;

    private final List<Row> rows = new ArrayList<>();
    private final Set<Row> withNews = new LinkedHashSet<>();
    private ExitStatus worst = ExitStatus.SUCCESS;
    private ExitStatus lastNamed = ExitStatus.SUCCESS;
    private int endedTasks;
    private int tasks;

    private static final class Row {
        final Lane lane;
        final Map<ExitStatus, IndexSet> ended = new TreeMap<>(MILDEST_FIRST);
        IndexSet running;
        IndexSet named = IndexSet.EMPTY;

        Row(Lane lane) {
            this.lane = lane;
            running = lane.shownRanks();
        }

        String key(String fact) {
            return "srun." + fact + "." + lane.index();
        }
    }

    TaskBoard(Terminal terminal, List<Lane> lanes) {
        this.terminal = terminal;
        terse = terminal.invocation()
                .variable("SLURM_SRUN_REDUCE_TASK_EXIT_MSG")
                .filter(value -> !value.equals("0"))
                .isPresent();
        for (Lane lane : lanes) {
            var row = new Row(lane);
            rows.add(row);
            tasks += lane.ranks().size();
            terminal.recall(row.key("named")).ifPresent(ranks -> row.named = IndexSet.parse(ranks));
            for (String entry : Text.split(terminal.recall(row.key("ended")).orElse(""), ' ')) {
                List<String> parts = Text.split(entry, '/');
                var exit = new ExitStatus(Integer.parseInt(parts.get(0)), Integer.parseInt(parts.get(1)));
                add(row, IndexSet.parse(parts.get(2)), exit);
            }
        }
    }

    /** Called within {@link Terminal#atomically}, with the offset that covers this end. */
    synchronized void record(Lane lane, StepOutput.TaskEnded task) {
        Row row = rows.get(lane.index());
        add(row, IndexSet.of(lane.firstRank() + task.rank()), task.exit());
        terminal.remember(
                row.key("ended"),
                row.ended.entrySet().stream()
                        .map(entry ->
                                entry.getKey().code() + "/" + entry.getKey().signal() + "/" + entry.getValue())
                        .collect(Collectors.joining(" ")));
    }

    synchronized ExitStatus worst() {
        return worst;
    }

    synchronized boolean anyEnded() {
        return endedTasks > 0;
    }

    synchronized boolean allEnded() {
        return endedTasks == tasks;
    }

    synchronized boolean hasUnnamedFailures() {
        return !withNews.isEmpty();
    }

    /** Names the failures so far, with one line for all of a node's tasks that ended alike. */
    synchronized void nameFailures(Voice voice) {
        for (Row row : withNews) {
            var lines = new ArrayList<String>();
            row.ended.forEach((exit, ranks) -> {
                IndexSet unnamed = ranks.minus(row.named);
                if (exit.succeeded() || unnamed.isEmpty()) return;
                String how =
                        exit.signal() == 0 ? "Exited with exit code " + exit.code() : Signals.describe(exit.signal());
                if (!(terse && exit.equals(lastNamed))) lines.add(row.lane.node() + ": " + tasks(unnamed) + ": " + how);
                lastNamed = exit;
                row.named = row.named.union(unnamed);
            });
            String named = row.named.toString();
            voice.errors(lines, () -> terminal.remember(row.key("named"), named));
        }
        withNews.clear();
    }

    /** A line for each state that some tasks of a step are in. */
    synchronized List<String> states() {
        Map<String, IndexSet> byState = new LinkedHashMap<>();
        for (Row row : rows) {
            String step = "StepId=" + row.lane.step() + " %s: ";
            byState.merge(step + "running", row.running, IndexSet::union);
            row.ended.forEach((exit, ranks) ->
                    byState.merge(step + (exit.succeeded() ? "exited" : "exited abnormally"), ranks, IndexSet::union));
        }
        return byState.entrySet().stream()
                .filter(state -> !state.getValue().isEmpty())
                .map(state -> state.getKey().formatted(tasks(state.getValue())))
                .toList();
    }

    /** Each node with tasks whose end was never heard of, as in {@code n1: tasks 0-3}. */
    synchronized List<String> unaccounted() {
        return rows.stream()
                .filter(row -> !row.running.isEmpty())
                .map(row -> row.lane.node() + ": " + tasks(row.running))
                .toList();
    }

    private void add(Row row, IndexSet ranks, ExitStatus exit) {
        endedTasks += row.running.intersect(ranks).size();
        row.running = row.running.minus(ranks);
        row.ended.merge(exit, ranks, IndexSet::union);
        worst = worst.worse(exit);
        if (!exit.succeeded() && !ranks.minus(row.named).isEmpty()) withNews.add(row);
    }

    private static String tasks(IndexSet ranks) {
        return (ranks.size() == 1 ? "task " : "tasks ") + ranks.format();
    }
}
