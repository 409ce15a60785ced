package sluice.cli.request;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import sluice.cli.command.Exit;
import sluice.cli.terminal.CallerFileException;
import sluice.model.hostlist.HostList;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.resource.Distribution;
import sluice.model.resource.Resources;
import sluice.model.text.Digits;
import sluice.model.text.Excerpt;
import sluice.model.text.Text;

/** Puts --nodelist, --nodefile, --exclude and SLURM_HOSTFILE together, reading the files that they name. */
final class NodeChoice {
    private static final int MAX_FILE_BYTES = 16 * 1024 * 1024;
    private static final Pattern OUTER_COMMA = Pattern.compile(",(?![-,\\d]*+])");

    private NodeChoice() {}

    static Resources apply(JobRequest request, Resources asked) {
        Optional<String> list = request.text("nodelist");
        Optional<String> hostFile =
                request.context.invocation().variable("SLURM_HOSTFILE").filter(_ -> list.isEmpty());
        List<String> named = request.text("nodefile")
                .or(() -> hostFile)
                .map(path -> read(request, path))
                .or(() -> list.map(text -> expand(request, text)))
                .orElse(List.of());
        Resources resources = request.text("exclude")
                .map(text -> asked.withExcludedNodes(distinct(expand(request, text))))
                .orElse(asked);
        boolean arbitrary = resources.distribution() instanceof Distribution.Arbitrary;
        if (arbitrary || (hostFile.isPresent() && !request.has("nodefile"))) return inOrder(resources, named);
        return named.isEmpty() ? resources : requiring(request, resources, distinct(named));
    }

    private static Resources inOrder(Resources resources, List<String> named) {
        if (named.isEmpty()) {
            throw Exit.error(
                    1, "With Arbitrary distribution you need to specify a nodelist or hostfile with the -w option");
        }
        int tasks = resources.tasks() > 0 ? resources.tasks() : named.size();
        if (tasks > named.size()) {
            throw Exit.error(
                    1,
                    "An arbitrary distribution needs a node for each of " + tasks + " tasks, but " + named.size()
                            + " are listed. List a node once for each task that it runs.");
        }
        List<String> nodeOfRank = List.copyOf(named.subList(0, tasks));
        List<String> nodes = distinct(nodeOfRank);
        return resources
                .with()
                .distribution(new Distribution.Arbitrary(nodeOfRank))
                .tasks(tasks)
                .requiredNodes(nodes)
                .minNodes(nodes.size())
                .maxNodes(nodes.size())
                .build();
    }

    private static Resources requiring(JobRequest request, Resources resources, List<String> nodes) {
        int tasks = resources.tasks();
        if (tasks > 0 && tasks < nodes.size()) {
            ResourceRequest.warnOfIdleNodes(request, tasks, nodes.size());
            return resources
                    .withRequiredNodes(List.copyOf(nodes.subList(0, tasks)))
                    .withMinNodes(tasks)
                    .withMaxNodes(tasks);
        }
        // A count that a step inherited from its job gives way to the nodes that it names.
        if (!request.isExplicit("nodes")) {
            int count = resources.minNodes() == 0 ? 0 : nodes.size();
            return resources.withRequiredNodes(nodes).withMinNodes(count).withMaxNodes(count);
        }
        if (resources.maxNodes() < nodes.size() && request.submitter == Submitter.SRUN) {
            request.complain(
                    "Required nodelist includes more nodes than permitted by max-node count (%d > %d). Eliminating nodes from the nodelist."
                            .formatted(nodes.size(), resources.maxNodes()));
            return resources
                    .withRequiredNodes(List.copyOf(nodes.subList(0, resources.maxNodes())))
                    .withMinNodes(resources.maxNodes());
        }
        if (resources.maxNodes() < nodes.size()) {
            throw Exit.error(1, "invalid number of nodes (-N " + nodes.size() + "-" + resources.maxNodes() + ")")
                    .explained("The job must use every node that --nodelist names. Raise --nodes, or leave it out.");
        }
        return resources.withRequiredNodes(nodes).withMinNodes(Math.max(resources.minNodes(), nodes.size()));
    }

    private static List<String> expand(JobRequest request, String listOrPath) {
        try {
            return listOrPath.contains("/")
                    ? read(request, listOrPath)
                    : repeated(listOrPath, List.of(OUTER_COMMA.split(listOrPath)));
        } catch (Refused malformed) {
            if (malformed.code() != Code.BAD_VALUE) throw malformed;
            throw new Refused(
                    Code.INVALID_NODE_NAME,
                    malformed.refusal().cause(),
                    malformed.refusal().remedy());
        }
    }

    /** One host list a line; {@code #} starts a comment. */
    private static List<String> read(JobRequest request, String path) {
        byte[] content;
        try {
            content = request.context.terminal().readFile(path, 0, MAX_FILE_BYTES + 1);
        } catch (CallerFileException failure) {
            throw Exit.error(
                    Submitter.USAGE_STATUS,
                    "slurm_allocate_resources error opening file " + path + ", " + failure.getMessage(),
                    request.has("nodefile")
                            ? "Invalid --nodefile node file"
                            : "Failure getting NodeNames from hostfile");
        }
        if (content.length > MAX_FILE_BYTES) throw tooLong(path, MAX_FILE_BYTES + " bytes");
        return repeated(
                path,
                Text.split(Text.decode(content), '\n').stream()
                        .map(line -> line.split("#", 2)[0].strip())
                        .toList());
    }

    /** The names of host lists, each of which may end in {@code *N} to have its names N times. */
    private static List<String> repeated(String source, List<String> lists) {
        var names = new ArrayList<String>();
        for (String list : lists) {
            String[] parts = list.split("\\*(?=\\d+$)", 2);
            long repeats = parts.length > 1 ? Math.min(Digits.value(parts[1]), Integer.MAX_VALUE) : 1;
            for (String name : HostList.expand(parts[0])) {
                if (names.size() + repeats > HostList.MAX_NAMES) throw tooLong(source, HostList.MAX_NAMES + " names");
                names.addAll(Collections.nCopies((int) repeats, name));
            }
        }
        return names;
    }

    private static Refused tooLong(String path, String limit) {
        return new Refused(
                Code.OVER_LIMIT,
                Excerpt.of(path) + " is over the limit of " + limit + ".",
                "Check that it lists nodes.");
    }

    private static List<String> distinct(List<String> names) {
        return names.stream().distinct().toList();
    }
}
