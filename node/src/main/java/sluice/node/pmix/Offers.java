package sluice.node.pmix;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import sluice.model.config.NodeConfig;
import sluice.model.fields.FieldWriter;
import sluice.model.node.NodeOrder;
import sluice.model.step.Mpi;
import sluice.model.step.Program;
import sluice.model.step.StepSpec;
import sluice.model.text.Text;
import sluice.node.mpi.Roster;
import sluice.node.spool.Access;
import sluice.node.user.Owner;
import sluice.pmi.Layout;
import sluice.pmi.pmix.World;

/** Works out a step's PMIx variables without asking a server, so that a step which never connects needs none. */
public final class Offers {
    private static final String NAMESPACE = "PMIX_NAMESPACE";
    private static final String RANK = "PMIX_RANK";
    private static final String HOST_NAME = "PMIX_HOSTNAME";

    /** With keys in its own memory and not in shared files, a client needs nothing but the address. */
    private static final Map<String, String> CONSTANTS = Map.of(
            "PMIX_GDS_MODULE", "hash",
            "PMIX_SECURITY_MODE", "native",
            "PMIX_BFROP_BUFFER_TYPE", "PMIX_BFROP_BUFFER_NON_DESC");

    /** One for each wire format that every libpmix from 4.1 on can serve. A client takes the newest that it knows. */
    private static final List<String> ADDRESSES = List.of(
            "PMIX_SERVER_URI41", "PMIX_SERVER_URI4", "PMIX_SERVER_URI3", "PMIX_SERVER_URI21", "PMIX_SERVER_URI2");

    /** Open MPI 4 names these files by the real host name, so the nodes of one machine would overwrite each other's. */
    private static final List<String> MEMORY_FOLDERS =
            List.of("OMPI_MCA_btl_vader_backing_directory", "OMPI_MCA_osc_rdma_backing_directory");

    /** Open MPI shuns the loopback interface between nodes, although a laptop may have no other. */
    private static final String INTERFACES = "OMPI_MCA_btl_tcp_if_include";

    private static final String OTHER_INTERFACES = "OMPI_MCA_btl_tcp_if_exclude";
    private static final String LOOPBACK = "127.0.0.0/8";

    private final Libpmix library;
    private final Path memory;
    private final Set<String> nodesHere;

    public Offers(Libpmix library, Path spool, List<NodeConfig> nodes) throws IOException {
        this.library = library;
        this.memory = Access.passage(spool.resolve("memory"));
        nodesHere = nodes.stream().map(NodeConfig::name).collect(Collectors.toUnmodifiableSet());
    }

    /** {@code fields} are for the supervisor, and empty if nothing is offered. */
    public record Offer(ByteBuffer fields, int firstRank) {
        static final Offer NONE = new Offer(ByteBuffer.allocate(0), 0);

        /** Adds a task's own variables. {@code rank} is counted within its step. */
        public void addTo(Map<String, String> variables, int rank) {
            if (fields.hasRemaining()) variables.put(RANK, Integer.toString(firstRank + rank));
        }
    }

    /** Sets the variables that the step's tasks share. */
    public Offer make(NodeOrder.Launch launch, Owner owner, Map<String, String> variables) throws IOException {
        stopSharing(variables);
        StepSpec spec = launch.step().spec();
        if (spec == null || !spec.program().mpi().offersPmix()) return Offer.NONE;
        Program program = spec.program();
        Layout layout = Roster.of(launch).layout();
        if (!library.isInstalled()) {
            if (program.mpi() == Mpi.PMIX) throw new IOException(library.whyMissing(launch.node()));
            // Several tasks still get the offer, to fail with that message and not run as so many worlds of one.
            if (layout.size() == 1) return Offer.NONE;
        }
        Program.HetPlace het = program.het();
        List<String> nodes = het == null ? launch.step().nodes() : het.allNodes();
        String namespace = "sluice." + layout.name() + "." + Long.toHexString(program.mpiSecret());
        var world = new World(namespace, hostNames(nodes), layout);
        variables.putAll(CONSTANTS);
        variables.put(NAMESPACE, namespace);
        variables.put(HOST_NAME, world.hostName());
        if (nodes.size() > 1 && nodesHere.containsAll(nodes)) shareMachine(variables, world, owner);
        return new Offer(fields(world, owner), het == null ? 0 : het.firstRank());
    }

    /** What was set for an enclosing step would be wrong for this one. */
    private void stopSharing(Map<String, String> variables) {
        for (String name : MEMORY_FOLDERS) {
            if (!variables.getOrDefault(name, "").startsWith(memory + "/")) continue;
            variables.remove(name);
            variables.remove(INTERFACES, LOOPBACK);
        }
    }

    /** The folder stays, since an mpirun within the step inherits its name. */
    private void shareMachine(Map<String, String> variables, World world, Owner owner) throws IOException {
        Path folder = memory.resolve(Integer.toUnsignedString(owner.uid()) + "@" + world.hostName());
        owner.give(Access.closedFolder(folder));
        MEMORY_FOLDERS.forEach(name -> variables.putIfAbsent(name, folder.toString()));
        if (!variables.containsKey(OTHER_INTERFACES)) variables.putIfAbsent(INTERFACES, LOOPBACK);
    }

    /** libpmix drops a name's domain, and one node may serve two components of a heterogeneous step. */
    private static List<String> hostNames(List<String> nodes) {
        Set<String> names = new LinkedHashSet<>();
        for (String node : nodes) {
            String name = Text.split(node, '.').getFirst();
            while (!names.add(name)) name += "-" + names.size();
        }
        return List.copyOf(names);
    }

    private static ByteBuffer fields(World world, Owner owner) {
        byte[] description = new Demand(owner, world).encode();
        String address = "=" + World.SERVER_NAMESPACE + ".0;tcp4://127.0.0.1:%s";
        return new FieldWriter()
                .text(world.namespace())
                .bytes(description, 0, description.length)
                .texts(ADDRESSES.stream().map(name -> name + address).toList())
                .fields();
    }
}
