package sluice.cli.sreport;

import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.api.NodeView;
import sluice.cli.command.Exit;
import sluice.cli.report.Field;
import sluice.cli.report.FieldTable;
import sluice.cli.report.Report;
import sluice.cli.terminal.Terminal;
import sluice.model.account.Amounts;
import sluice.model.account.Association;
import sluice.model.account.Billing;
import sluice.model.account.Directory;
import sluice.model.account.Holder;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.gres.Licence;
import sluice.model.node.NodeStatus;

/** The four reports. Each has a row for each resource of each thing that it lists. */
final class Reports {
    private static final String RULE = "-".repeat(80) + "\n";
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss", Locale.ROOT);

    private record Item(String account, String user, int depth, Amounts used) {}

    private record Row(Item item, String tres) {
        double used() {
            return item.used().get(tres);
        }
    }

    private final Question question;
    private final ClusterConfig config;
    private final Directory directory;
    private final Spending spending;
    private final Amounts capacity;
    private Amounts down = Amounts.NONE;

    Reports(Question question) {
        this.question = question;
        config = question.context.cluster().config();
        directory = new Directory(question.context.cluster().accounts());
        spending = new Spending(question, directory);
        capacity = billed(config.nodes(), config.licences());
    }

    /** Each account with the sum of all beneath it, then its users. */
    void accountsByUser() {
        var sums = new HashMap<Holder, Amounts>();
        var children = new HashMap<String, Set<Association>>();
        spending.byMember().forEach((member, used) -> {
            for (Association level : directory.lineage(directory.orImplied(member))) {
                sums.merge(level.holder(), used, (sum, more) -> sum.plus(more, 1));
                children.computeIfAbsent(level.above(), _ -> new TreeSet<>(Directory.SIBLING_ORDER))
                        .add(level);
            }
        });
        var items = new ArrayList<Item>();
        var ahead = new ArrayDeque<>(children.getOrDefault("", Set.of()));
        while (!ahead.isEmpty()) {
            Association each = ahead.pop();
            if (each.isAccount())
                List.copyOf(children.getOrDefault(each.account(), Set.of()))
                        .reversed()
                        .forEach(ahead::push);
            long depth = directory.lineage(each).stream()
                            .filter(level -> inAccounts(level.account()))
                            .count()
                    - 1;
            boolean shown =
                    inAccounts(each.account()) && (question.users.isEmpty() || question.users.contains(each.user()));
            if (shown)
                items.add(new Item(
                        each.account(), each.user(), (int) depth, sums.getOrDefault(each.holder(), Amounts.NONE)));
        }
        print("Cluster/Account/User Utilization", "Cluster,Account,Login,Proper," + figures(), items);
    }

    void usersByAccount() {
        print(
                "Cluster/User/Account Utilization",
                "Cluster,Login,Proper,Account," + figures(),
                heaviestFirst(members()));
    }

    void topUsers() {
        Stream<Item> items = members();
        if (question.grouped) {
            items =
                    items
                            .collect(Collectors.toMap(Item::user, item -> item, Reports::together, TreeMap::new))
                            .values()
                            .stream();
        }
        print(
                "Top " + question.topCount + " Users",
                "Cluster,Login,Proper,Account," + figures(),
                heaviestFirst(items).stream().limit(question.topCount).toList());
    }

    /** Past outages are not kept, so only those that last count as down. */
    void utilization() {
        for (NodeView node : question.context.cluster().nodes()) {
            NodeStatus.Outage outage = node.outage();
            if (outage == null || node.allocated().cpus() > 0) continue;
            Instant since = outage.since().isAfter(question.start()) ? outage.since() : question.start();
            down = down.plus(billed(List.of(node.config()), List.of()), (double)
                    Math.max(0, Duration.between(since, question.end()).toSeconds()));
        }
        String format = (question.tres.isEmpty() ? "Cluster," : "Cluster,TresName,")
                + "Allocated,Down,PlannedDown,Idle,Planned,Reported";
        print("Cluster Utilization", format, List.of(new Item("", "", 0, spending.total())));
    }

    private Stream<Item> members() {
        return spending.byMember().entrySet().stream()
                .map(each -> new Item(each.getKey().name(), each.getKey().member(), 0, each.getValue()))
                .filter(item -> inAccounts(item.account())
                        && (question.users.isEmpty() || question.users.contains(item.user())))
                .sorted(Comparator.comparing(Item::user).thenComparing(Item::account));
    }

    private List<Item> heaviestFirst(Stream<Item> items) {
        String tres = question.resources().getFirst();
        return items.sorted(Comparator.comparingDouble(item -> -item.used().get(tres)))
                .toList();
    }

    private static Item together(Item one, Item other) {
        return new Item(
                one.account() + ", " + other.account(),
                one.user(),
                0,
                one.used().plus(other.used(), 1));
    }

    /** Naming an account takes in those beneath it. */
    private boolean inAccounts(String account) {
        return question.accounts.isEmpty()
                || directory.lineage(directory.orImplied(Holder.account(account))).stream()
                        .anyMatch(level -> question.accounts.contains(level.account()));
    }

    private String figures() {
        return question.tres.isEmpty() ? "Used,Energy" : "TresName,Used";
    }

    private void print(String title, String usualFormat, List<Item> items) {
        List<Row> rows = items.stream()
                .flatMap(item -> question.resources().stream().map(tres -> new Row(item, tres)))
                .toList();
        List<Field<Row>> fields =
                fields(rows).select(question.formats.isEmpty() ? usualFormat : String.join(",", question.formats));
        Terminal terminal = question.context.terminal();
        if (question.layout.headed()) {
            String period = date(question.start()) + " - " + date(question.end().minusSeconds(1));
            String length = title.equals("Cluster Utilization") ? "" : " (" + question.seconds() + " secs)";
            terminal.out(RULE + title + " " + period + length + "\nUsage reported in "
                    + question.time.describe(question.tres.isEmpty() ? "CPU" : "TRES") + "\n" + RULE);
        }
        var report = new Report<>(terminal, question.layout, fields);
        rows.forEach(report::add);
    }

    private FieldTable<Row> fields(List<Row> rows) {
        return new FieldTable<>(
                List.of(
                        Field.<Row>text(
                                        "Accounts",
                                        question.tree ? -20 : 15,
                                        row -> " "
                                                        .repeat(
                                                                question.tree
                                                                        ? row.item()
                                                                                .depth()
                                                                        : 0)
                                                + row.item().account())
                                .headed("Account"),
                        Field.<Row>text("Clusters", 9, _ -> config.name()).headed("Cluster"),
                        Field.text("Login", 9, row -> row.item().user()),
                        Field.<Row>blank("ProperName", 15).headed("Proper Name"),
                        Field.text("TresName", 14, Row::tres).headed("TRES Name"),
                        Field.<Row>number("TresCount", 10, row -> Long.toString((long) capacity.get(row.tres())))
                                .headed("TRES Count"),
                        figure("Used", rows, Row::used),
                        figure("Energy", rows, _ -> 0),
                        figure("Allocated", rows, Row::used),
                        figure("Down", rows, row -> down.get(row.tres())),
                        figure("Planned", rows, _ -> 0),
                        figure("PlannedDown", rows, _ -> 0).headed("PLND Down"),
                        figure("Reserved", rows, _ -> 0),
                        figure("Idle", rows, row -> Math.max(0, reported(row) - row.used() - down.get(row.tres()))),
                        figure("OverCommitted", rows, row -> Math.max(0, row.used() - reported(row)))
                                .headed("Over Comm"),
                        figure("Reported", rows, this::reported)),
                name -> Exit.verbatim(1, " Unknown field '" + name + "'"));
    }

    /** As wide as its longest value. */
    private Field<Row> figure(String name, List<Row> rows, ToDoubleFunction<Row> seconds) {
        Function<Row, String> cell = row -> question.time.format(seconds.applyAsDouble(row), reported(row));
        int longest = rows.stream().map(cell).mapToInt(String::length).max().orElse(0);
        return Field.number(name, Math.max(question.time.leastWidth(), longest), cell);
    }

    private double reported(Row row) {
        return capacity.get(row.tres()) * (double) question.seconds();
    }

    /** By the partition that bills them highest. */
    private Amounts billed(List<NodeConfig> nodes, List<Licence> licences) {
        Amounts all = Amounts.ofNodes(nodes, licences);
        double billing = config.partitions().stream()
                .mapToDouble(partition -> Billing.billed(all, partition, config).get(Amounts.BILLING))
                .max()
                .orElse(0);
        return all.with(Amounts.BILLING, billing);
    }

    private String date(Instant moment) {
        return DATE.format(moment.atZone(question.zone));
    }
}
