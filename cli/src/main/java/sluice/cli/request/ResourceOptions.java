package sluice.cli.request;

import static sluice.cli.command.Option.NO_LETTER;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import sluice.cli.command.Exit;
import sluice.cli.command.Option;
import sluice.model.array.ArraySpec;
import sluice.model.array.IndexSet;
import sluice.model.gres.Gres;
import sluice.model.hostlist.HostList;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.resource.Resources;
import sluice.model.size.Sizes;
import sluice.model.text.Excerpt;
import sluice.model.text.Text;

/** Options that size a job or a step and choose its nodes. {@link ResourceRequest} puts them together. */
final class ResourceOptions {
    private static final int MAX_NODE_COUNTS = 256;
    private static final Pattern NODE_COUNT = Pattern.compile("\\d+[km]?", Pattern.CASE_INSENSITIVE);
    private static final Pattern NODE_SIZES = Pattern.compile("\\d[\\d-]*[,:][\\d,:-]*\\d");
    private static final Pattern TRES =
            Pattern.compile("(cpu|gres[/:].+|license[/:].+)[=:](\\d+[kmgtp]?)", Pattern.CASE_INSENSITIVE);

    static final List<Option<JobRequest>> ROWS = List.of(
            Option.value('N', "nodes", "MIN[-MAX]", "use this many nodes", ResourceOptions::setNodes),
            count('n', "ntasks", "make room for this many tasks", Resources::withTasks),
            count(NO_LETTER, "ntasks-per-node", "put this many tasks on each node", Resources::withTasksPerNode)
                    .alias("tasks-per-node"),
            count('c', "cpus-per-task", "give each task this many CPUs", Resources::withCpusPerTask),
            count(NO_LETTER, "mincpus", "take at least this many CPUs on each node", Resources::withMinCpusPerNode),
            memory("mem", "memory for each node; 0 for all of it"),
            memory("mem-per-cpu", "memory for each CPU"),
            memory("mem-per-gpu", "memory for each GPU"),
            Values.parsed(
                    NO_LETTER,
                    "tmp",
                    "SIZE",
                    "use nodes with this much temporary disk",
                    Sizes::parseMiB,
                    (request, mib) -> request.resources = request.resources.withTmpDiskMiB(mib)),
            Option.value(
                    NO_LETTER,
                    "gres",
                    "NAME[:TYPE][:N]",
                    "generic resources for each node, as in gpu:2",
                    ResourceOptions::offerGresHelp),
            Values.kept('G', "gpus", "[TYPE:]N", "GPUs in all"),
            Values.kept(NO_LETTER, "gpus-per-node", "[TYPE:]N", "GPUs for each node"),
            Values.kept(NO_LETTER, "gpus-per-socket", "[TYPE:]N", "GPUs for each of --sockets-per-node"),
            Values.kept(NO_LETTER, "gpus-per-task", "[TYPE:]N", "GPUs of its own for each task"),
            count(
                    NO_LETTER,
                    "cpus-per-gpu",
                    "CPUs for each GPU",
                    (resources, n) -> resources.withGres(resources.gres().withCpusPerGpu(n))),
            count(
                    NO_LETTER,
                    "ntasks-per-gpu",
                    "tasks for each GPU",
                    (resources, n) -> resources.withGres(resources.gres().withTasksPerGpu(n))),
            Option.value(
                    NO_LETTER,
                    "tres-per-task",
                    "LIST",
                    "resources for each task, as in cpu=4,gres/gpu=1",
                    ResourceOptions::setTresPerTask),
            Values.kept('L', "licenses", "NAME[:N]", "hold these licences"),
            Values.kept('C', "constraint", "FEATURES", "use nodes with these features"),
            Values.kept(NO_LETTER, "prefer", "FEATURES", "try nodes with these features first"),
            Values.kept('w', "nodelist", "NODES", "use these nodes, or those in this file"),
            Values.kept('F', "nodefile", "FILE", "use the nodes in this file"),
            Values.kept('x', "exclude", "NODES", "use none of these nodes"),
            Option.value(
                    'm',
                    "distribution",
                    "METHOD",
                    "deal tasks to nodes: block, cyclic, plane=N or arbitrary",
                    (request, text) -> request.resources = request.resources.withDistribution(
                            Distributions.parse(text, request.context.invocation()))),
            Option.optionalValue(
                    NO_LETTER,
                    "exclusive",
                    "user",
                    "share no node, or only with your own jobs",
                    ResourceOptions::setExclusive),
            flag('O', "overcommit", "let tasks share CPUs", resources -> resources.withOvercommit(true)),
            flag(NO_LETTER, "contiguous", "use neighbouring nodes", resources -> resources.withContiguous(true)),
            flag(NO_LETTER, "spread-job", "use as many nodes as possible", resources -> resources.withSpread(true)),
            Values.keptFlag(NO_LETTER, "use-min-nodes", "use the fewest nodes of a range"));

    private ResourceOptions() {}

    private static Option<JobRequest> count(
            char letter, String name, String description, BiFunction<Resources, Integer, Resources> with) {
        return Values.counted(
                letter, name, description, (request, n) -> request.resources = with.apply(request.resources, n));
    }

    private static Option<JobRequest> flag(
            char letter, String name, String description, UnaryOperator<Resources> with) {
        return Option.flag(letter, name, description, request -> request.resources = with.apply(request.resources));
    }

    /** Which of the three counts is known only once all options are in, so this checks the size and no more. */
    private static Option<JobRequest> memory(String name, String description) {
        return Values.parsed(NO_LETTER, name, "SIZE", description, Sizes::parseMiB, (_, _) -> {});
    }

    private static void setNodes(JobRequest request, String text) {
        if (NODE_SIZES.matcher(text).matches()) {
            List<Integer> counts = nodeCounts(text);
            request.resources = request.resources
                    .withMinNodes(counts.getLast())
                    .withMaxNodes(counts.getFirst())
                    .withNodeCounts(counts);
            return;
        }
        int dash = text.indexOf('-', 1);
        int least = nodeCount(dash < 0 ? text : text.substring(0, dash));
        int most = dash < 0 ? least : nodeCount(text.substring(dash + 1));
        if (most < least) {
            throw Exit.error(
                    Submitter.USAGE_STATUS, "Maximum node count " + most + " is less than minimum node count " + least);
        }
        request.resources =
                request.resources.withMinNodes(least).withMaxNodes(most).withNodeCounts(List.of());
    }

    /** A list such as {@code 1,4} or {@code 1-15:4}, largest first. */
    private static List<Integer> nodeCounts(String text) {
        IndexSet counts =
                Values.parse("nodes", text, list -> ArraySpec.parse(list).indices());
        nodeCount(Integer.toString(counts.first()));
        nodeCount(Integer.toString(counts.last()));
        if (counts.size() > MAX_NODE_COUNTS) {
            throw new Refused(
                    Code.OVER_LIMIT,
                    "--nodes=" + Excerpt.of(text) + " is over the limit of " + MAX_NODE_COUNTS + " sizes.",
                    "Give a plain range, such as 2-4.");
        }
        return List.copyOf(counts.stream().boxed().toList().reversed());
    }

    private static int nodeCount(String text) {
        long count =
                NODE_COUNT.matcher(text.strip()).matches() ? Values.parse("nodes", text.strip(), Sizes::parseCount) : 0;
        if (count > 0 && count <= HostList.MAX_NAMES) return (int) count;
        if (count > 0) {
            throw new Refused(
                    Code.OVER_LIMIT,
                    "--nodes=" + text + " is over the limit of " + HostList.MAX_NAMES + " nodes.",
                    "Check the number.");
        }
        throw Exit.error(Submitter.USAGE_STATUS, "\"" + text + "\" is not a valid node count")
                .explained("Write a whole number of at least 1, or a range such as 2-4.");
    }

    private static void offerGresHelp(JobRequest request, String text) {
        if (!text.equals("help") && !text.equals("list")) return;
        throw Exit.printing(request.context.cluster().config().gresTypes().stream()
                .map(type -> type + "[[:type]:count]\n")
                .collect(Collectors.joining("", "Valid gres options are:\n", "")));
    }

    private static void setTresPerTask(JobRequest request, String text) {
        var perTask = new ArrayList<Gres>();
        for (String item : Text.split(text, ',')) {
            Matcher tres = TRES.matcher(item);
            if (!tres.matches()) throw Values.invalid("tres-per-task", "Write it like cpu=4,gres/gpu=1.");
            switch (Character.toLowerCase(item.charAt(0))) {
                case 'c' ->
                    request.resources =
                            request.resources.withCpusPerTask(Values.count("--tres-per-task", tres.group(2)));
                case 'g' -> perTask.addAll(Values.parse("tres-per-task", item, Gres::parseList));
                default ->
                    throw new Refused(
                            Code.UNSUPPORTED, "--tres-per-task with licences is not supported.", "Use --licenses.");
            }
        }
        request.resources = request.resources.withGres(request.resources.gres().withPerTask(List.copyOf(perTask)));
    }

    /** Without security labels or a topology, mcs and topo can only mean the node itself. */
    private static void setExclusive(JobRequest request, String text) {
        String scope = text.isEmpty()
                ? "exclusive"
                : Values.choice("exclusive", text, "user", "mcs", "topo", "exclusive", "oversubscribe");
        request.resources = request.resources.withSharing(
                switch (scope) {
                    case "user" -> Resources.Sharing.SAME_USER;
                    case "oversubscribe" -> Resources.Sharing.OVERSUBSCRIBE;
                    default -> Resources.Sharing.EXCLUSIVE;
                });
    }
}
