package sluice.core.plan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import sluice.core.Story;
import sluice.core.placement.Need;
import sluice.core.placement.NodeTable;
import sluice.core.placement.Placement;
import sluice.core.placement.Room;
import sluice.core.placement.Supply;
import sluice.core.reservation.Calendar;
import sluice.core.state.Node;
import sluice.core.state.Snapshot;
import sluice.model.command.Action;
import sluice.model.command.Command;
import sluice.model.config.ClusterConfig;
import sluice.model.config.SlurmConf;
import sluice.model.feature.Constraint;
import sluice.model.gres.Gres;
import sluice.model.job.Job;
import sluice.model.job.JobSpec;
import sluice.model.resource.Allocation;
import sluice.model.resource.GresRequest;
import sluice.model.resource.NodeShare;
import sluice.model.resource.Resources;
import sluice.model.size.Memory;
import sluice.model.text.Text;

/** Compares the indexed search with one that tries every moment on every node. {@code -Dseeds=500} runs more. */
class PlanTest {
    /** More than one block of nodes, in an order that is not the file's. */
    private static final ClusterConfig CONFIG = SlurmConf.parse("slurm.conf", Text.encode("""
            GresTypes=gpu
            NodeName=g[1-6] CPUs=8 RealMemory=16000 Gres=gpu:4 Weight=2 Features=new
            NodeName=a[1-40] CPUs=4 RealMemory=8000
            NodeName=b[1-24] CPUs=8 RealMemory=4000 Features=new
            PartitionName=main Nodes=ALL Default=YES
            """), _ -> {
                throw new AssertionError();
            })
            .config();

    private record Use(NodeShare share, Instant from, Instant until) {}

    private final NodeTable table = new NodeTable(CONFIG);
    private int waited;

    @Test
    void everyJobGetsTheFirstMomentAndTheFirstNodesThatThereAre() {
        for (int seed = 0; seed < Integer.getInteger("seeds", 3); seed++) {
            var random = new Random(seed);
            var story = new Story(CONFIG);
            story.execute(Story.ROOT, new Command.UpdateNodes(List.of("a7"), Command.NodeChange.DRAIN, "fan"));
            var plan = new Plan(table, story.view().cluster(), story.now);
            // One plan lasts through all the rounds, so that its hints have to survive ends and dropped bookings.
            for (int round = 0; round < 3; round++) {
                stir(story, random);
                plan.follow(story.view().cluster(), story.now);
                plan.clearBookings();
                compare(plan, random, "seed " + seed);
            }
        }
        assertTrue(waited > 100, "few jobs had to wait: " + waited);
    }

    private static void stir(Story story, Random random) {
        story.pass(Duration.ofMinutes(random.nextInt(10)));
        for (int i = 0; i < 30; i++) story.submit(spec(random));
        for (Job job : story.view().cluster().jobs()) {
            if (job.run() == null) story.control(Story.ADA, job.id().toString(), new Action.Cancel(false));
        }
        for (Job job : story.view().cluster().jobs()) if (random.nextInt(5) == 0) story.exit(job.id(), 0);
    }

    private void compare(Plan plan, Random random, String seed) {
        Snapshot cluster = plan.cluster();
        Instant now = plan.now();
        List<List<Use>> uses = IntStream.range(0, table.size())
                .mapToObj(position -> tenants(cluster.node(table.node(position).name()), now))
                .toList();
        Instant closes = now.plus(Duration.ofMinutes(random.nextInt(60)));
        var closure =
                new Calendar.Closure("r", Set.of("a1", "b2", "g1"), List.of(), closes, closes.plusSeconds(1800), false);
        for (int i = 0; i < 60; i++) {
            Job job = cluster.jobs().iterator().next().withSpec(spec(random));
            var placement =
                    new Placement(job.spec().resources(), CONFIG.partitions().getFirst(), table);
            var request = new Request(
                    job,
                    List.of(new Request.Option(placement, null)),
                    new Calendar.Terms(null, now, null, List.of(closure)));
            Slot expected = slowly(job, placement, uses, closure, plan);
            String where = seed + ": " + job.spec().resources();
            assertEquals(expected.start().equals(now) ? expected : null, plan.fitNow(request), where);
            assertEquals(expected, plan.earliest(request, now), where);
            if (expected.start().isAfter(now)) waited++;
            plan.book(job, expected);
            for (NodeShare share : expected.allocation().shares())
                uses.get(table.position(share.node())).add(new Use(share, expected.start(), expected.end()));
        }
    }

    private static List<Use> tenants(Node node, Instant now) {
        var uses = new ArrayList<Use>();
        node.tenants()
                .forEach(tenant -> uses.add(new Use(
                        tenant.share(), now, tenant.until().isAfter(now) ? tenant.until() : now.plusSeconds(1))));
        return uses;
    }

    private Slot slowly(Job job, Placement placement, List<List<Use>> uses, Calendar.Closure closure, Plan plan) {
        var moments = new TreeSet<>(List.of(plan.now(), closure.until()));
        uses.forEach(onNode -> onNode.forEach(use -> moments.add(use.until())));
        for (Instant start : moments) {
            Instant end = start.plus(job.spec().timing().limit().duration());
            Allocation allocation = placement.find(
                    new Supply() {
                        @Override
                        public Sieve sieve(Need need) {
                            return (_, among) -> among;
                        }

                        @Override
                        public Room room(int position) {
                            String name = table.node(position).name();
                            boolean closed = closure.nodes().contains(name)
                                    && closure.from().isBefore(end)
                                    && closure.until().isAfter(start);
                            return closed || !plan.cluster().node(name).takesJobs()
                                    ? null
                                    : least(position, uses.get(position), start, end);
                        }
                    },
                    Placement.ANY_SWITCHES);
            if (allocation != null)
                return new Slot(start, end, allocation, job.spec().timing().limit());
        }
        throw new AssertionError("it never fits: " + job.spec().resources());
    }

    private Room least(int position, List<Use> uses, Instant start, Instant end) {
        long[] least = Room.quantities(table.node(position));
        for (Use entering : uses) {
            if (!entering.from().isBefore(end) || !entering.until().isAfter(start)) continue;
            Instant moment = entering.from().isAfter(start) ? entering.from() : start;
            long[] free = Room.quantities(table.node(position));
            for (Use use : uses) {
                if (use.from().isAfter(moment) || !use.until().isAfter(moment)) continue;
                long[] taken = Room.quantities(table.node(position), use.share(), true);
                for (int i = 0; i < free.length; i++) free[i] -= taken[i];
            }
            for (int i = 0; i < free.length; i++) least[i] = Math.min(least[i], free[i]);
        }
        return new Room(table.node(position), least);
    }

    private static JobSpec spec(Random random) {
        Resources any = Resources.NONE;
        Resources memory = any.withMemory(new Memory(Memory.Scope.NODE, 500L * (1 + random.nextInt(16))));
        int nodes = 2 + random.nextInt(14);
        List<Resources> kinds = List.of(
                memory.withCpusPerTask(1 + random.nextInt(8)),
                any.withTasks(1 + random.nextInt(90))
                        .withMemory(new Memory(Memory.Scope.CPU, 250L << random.nextInt(4))),
                Story.wholeNodes(2 * nodes),
                memory.withMinNodes(nodes).withMaxNodes(nodes + 5),
                any.withMinNodes(nodes).withMaxNodes(nodes).withTasks(5 * nodes),
                Story.wholeNodes(nodes).withContiguous(true),
                Story.wholeNodes(nodes).withConstraint(Constraint.parse("new")),
                Story.wholeNodes(3).withRequiredNodes(List.of("b" + nodes)),
                any.withGres(
                        GresRequest.NONE.withPerJob(Gres.parseGpus("" + nodes)).withCpusPerGpu(1 + nodes % 2)),
                memory.withGres(GresRequest.NONE.withPerNode(Gres.parseGpus("" + (1 + nodes % 4)))));
        return Story.spec(kinds.get(random.nextInt(kinds.size())), 10 + random.nextInt(1 << random.nextInt(10)));
    }
}
