package sluice.cli.accounts;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.scontrol.Keywords;
import sluice.cli.terminal.PacedOutput;
import sluice.model.account.AccountUser;
import sluice.model.account.Amounts;
import sluice.model.account.Association;
import sluice.model.account.Cap;
import sluice.model.account.Caps;
import sluice.model.account.Directory;
import sluice.model.account.Holder;
import sluice.model.account.Limit;
import sluice.model.account.Load;
import sluice.model.account.Qos;
import sluice.model.account.Share;
import sluice.model.config.ClusterConfig;

/** {@code scontrol show assoc_mgr}: each limit as {@code LIMIT(IN USE)}, with N for no limit. */
public final class LimitUse {
    private enum Key {
        USERS,
        ACCOUNTS,
        QOS,
        FLAGS
    }

    private static final Keywords<Key> KEYS = new Keywords<Key>()
            .add("U|sers", Key.USERS)
            .add("A|ccounts", Key.ACCOUNTS)
            .add("Q|os", Key.QOS)
            .add("F|lags", Key.FLAGS);

    private final ClusterConfig config;
    private final Directory directory;
    private final Map<Holder, Load> loads = new LinkedHashMap<>();
    private final Map<Key, List<String>> lists = new EnumMap<>(Key.class);
    private final PacedOutput output;
    private final String lineBreak;

    private LimitUse(Context context, boolean oneLine) {
        config = context.cluster().config();
        directory = new Directory(context.cluster().accounts());
        context.cluster().loads().forEach(load -> loads.put(load.holder(), load));
        output = new PacedOutput(context.terminal());
        lineBreak = oneLine ? " " : "\n    ";
    }

    /** The words are users=, accounts= and qos= with lists of names, and flags= with any of users, assoc and qos. */
    public static void show(Context context, List<String> words, boolean oneLine) {
        var listing = new LimitUse(context, oneLine);
        for (String text : words) {
            Word word = Word.of(text);
            Key key = KEYS.find(word.key())
                    .filter(_ -> !word.isBare())
                    .orElseThrow(() -> Exit.verbatim(1, "invalid entity:" + text + " for keyword:show assoc_mgr")
                            .explained("Give users=, accounts=, qos= or flags=."));
            listing.lists.put(key, word.names());
        }
        listing.output.print("Current Association Manager state\n");
        if (listing.wants("users")) listing.users();
        if (listing.wants("assoc")) listing.associations(context.cluster().shares());
        if (listing.wants("qos")) listing.qos();
    }

    private boolean wants(String part) {
        return lists.getOrDefault(Key.FLAGS, List.of(part)).stream()
                .anyMatch(flag -> flag.startsWith(part.substring(0, 1)));
    }

    private boolean selects(Key key, String name) {
        return lists.getOrDefault(key, List.of(name)).contains(name);
    }

    private void users() {
        output.print("\nUser Records\n\n");
        for (AccountUser user : directory.records().users()) {
            if (selects(Key.USERS, user.name()))
                output.print("UserName=%s DefAccount=%s DefWckey=(null) AdminLevel=%s\n"
                        .formatted(
                                user.name(),
                                user.defaultAccount(),
                                user.adminLevel().text()));
        }
    }

    private void associations(List<Share> shares) {
        output.print("\nAssociation Records\n\n");
        for (Share share : shares) {
            Association each = directory.effective(share.association());
            if (!selects(Key.ACCOUNTS, each.account()) || !(each.isAccount() || selects(Key.USERS, each.user())))
                continue;
            var lines = new ArrayList<>(List.of(
                    "ClusterName=%s Account=%s UserName=%s Partition=%s Priority=%d ID=%d"
                            .formatted(
                                    config.name(),
                                    each.account(),
                                    each.user(),
                                    each.partition(),
                                    Objects.requireNonNullElse(each.priority(), 0L),
                                    each.id()),
                    String.format(
                            Locale.ROOT,
                            "UsageRaw/Norm/Efctv=%.2f/%.2f/%.2f",
                            share.used().get(Amounts.BILLING),
                            share.normalUsage(),
                            share.effectiveUsage()),
                    "ParentAccount=" + each.parent()));
            lines.addAll(common(each.caps(), each.holder()));
            lines.add(inUse(each.caps(), each.holder(), Limit.MAX_JOBS, Limit.MAX_SUBMIT));
            print(lines);
        }
    }

    private void qos() {
        output.print("\nQOS Records\n\n");
        for (Qos qos : directory.records().qos()) {
            if (!selects(Key.QOS, qos.name())) continue;
            Holder holder = Holder.qos(qos.name());
            var lines = new ArrayList<>(List.of(
                    "QOS=%s(%d)".formatted(qos.name(), qos.id()),
                    String.format(
                            Locale.ROOT, "UsageRaw=%f", load(holder).used().get(Amounts.BILLING))));
            lines.addAll(common(qos.caps(), holder));
            lines.add(set("MinTRESPJ", qos.caps(), Limit.MIN_TRES));
            lines.add("Account Limits");
            lines.addAll(members(
                    qos,
                    Holder.Kind.ACCOUNT_IN_QOS,
                    Key.ACCOUNTS,
                    Limit.MAX_JOBS_PER_ACCOUNT,
                    Limit.MAX_SUBMIT_PER_ACCOUNT,
                    Limit.MAX_TRES_PER_ACCOUNT));
            lines.add("User Limits");
            lines.addAll(members(
                    qos,
                    Holder.Kind.USER_IN_QOS,
                    Key.USERS,
                    Limit.MAX_JOBS_PER_USER,
                    Limit.MAX_SUBMIT_PER_USER,
                    Limit.MAX_TRES_PER_USER));
            print(lines);
        }
    }

    private List<String> members(Qos qos, Holder.Kind kind, Key key, Limit jobs, Limit submitted, Limit tres) {
        return loads.keySet().stream()
                .filter(holder ->
                        holder.kind() == kind && holder.name().equals(qos.name()) && selects(key, holder.member()))
                .flatMap(holder -> Stream.of(
                        "  " + holder.member(),
                        "    " + inUse(qos.caps(), holder, jobs, submitted),
                        "    " + inUse(qos.caps(), holder, tres)))
                .toList();
    }

    private List<String> common(Caps caps, Holder holder) {
        return List.of(
                inUse(caps, holder, Limit.GRP_JOBS, Limit.GRP_SUBMIT, Limit.GRP_WALL),
                inUse(caps, holder, Limit.GRP_TRES),
                inUse(caps, holder, Limit.GRP_TRES_MINS),
                inUse(caps, holder, Limit.GRP_TRES_RUN_MINS),
                set("MaxWallPJ", caps, Limit.MAX_WALL),
                set("MaxTRESPJ", caps, Limit.MAX_TRES),
                set("MaxTRESPN", caps, Limit.MAX_TRES_PER_NODE),
                set("MaxTRESMinsPJ", caps, Limit.MAX_TRES_MINS));
    }

    private static String set(String name, Caps caps, Limit limit) {
        return name + "="
                + caps.of(limit).stream()
                        .map(cap -> (limit.isPerTres() ? cap.tres() + "=" : "") + cap.value())
                        .collect(Collectors.joining(","));
    }

    private String inUse(Caps caps, Holder holder, Limit... limits) {
        return Arrays.stream(limits)
                .map(limit -> {
                    Stream<String> keys = limit.isPerTres()
                            ? Stream.concat(
                                            TresList.of(config).stream().map(TresList.Item::key),
                                            caps.of(limit).stream().map(Cap::tres))
                                    .distinct()
                            : Stream.of(Amounts.JOBS);
                    String name = limit.longName().replace("PerUser", "PU").replace("PerAccount", "PA");
                    return name + "="
                            + keys.map(tres -> pair(caps, limit, tres, load(holder)))
                                    .collect(Collectors.joining(","));
                })
                .collect(Collectors.joining(" "));
    }

    private static String pair(Caps caps, Limit limit, String tres, Load load) {
        double inUse = switch (limit.measure()) {
            case SUBMITTED -> (double) load.submitted();
            case JOBS, TRES, UNENFORCED -> load.held().get(tres);
            case WALL, TRES_MINUTES -> load.used().get(tres) / 60;
            case TRES_MINUTES_LEFT -> load.secondsLeft().get(tres) / 60;
        };
        String most = caps.of(limit).stream()
                .filter(cap -> cap.tres().equals(tres))
                .map(cap -> Long.toString(cap.value()))
                .findFirst()
                .orElse("N");
        return (tres.isEmpty() ? "" : tres + "=") + most + "(" + (long) inUse + ")";
    }

    private Load load(Holder holder) {
        return loads.getOrDefault(holder, Load.none(holder));
    }

    private void print(List<String> lines) {
        output.print(String.join(lineBreak, lines) + "\n");
    }
}
