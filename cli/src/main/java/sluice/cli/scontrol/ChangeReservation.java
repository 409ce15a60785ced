package sluice.cli.scontrol;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import sluice.cli.command.Exit;
import sluice.cli.table.Viewing;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.feature.Constraint;
import sluice.model.gres.Licence;
import sluice.model.hostlist.HostList;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.reservation.Audience;
import sluice.model.reservation.Reservation;
import sluice.model.reservation.Reservation.Flag;
import sluice.model.text.Excerpt;
import sluice.model.text.Text;
import sluice.model.time.Dates;
import sluice.model.time.Durations;
import sluice.model.time.TimeLimit;

/** {@code scontrol create}, {@code update} and {@code delete} for reservations. */
final class ChangeReservation {
    private static final Duration USUAL_PURGE = Duration.ofMinutes(5);
    private static final String NOT_CREATED = "  No reservation created.";

    private interface Key {
        void read(ChangeReservation change, Setting setting);
    }

    private static final Keywords<Key> KEYS = new Keywords<Key>()
            .add("Res|ervationName", (_, _) -> {})
            .add("St|artTime", (c, s) -> c.start = c.time(s))
            .add("E|ndTime", (c, s) -> c.end = c.time(s))
            .add("D|uration", ChangeReservation::duration)
            .add("Nodes NodeL|ist", ChangeReservation::nodes)
            .add("NodeC|nt NodeCount", (c, s) -> c.nodeCount(s.value()))
            .add("L|icenses", (c, s) -> c.draft = c.draft.withLicences(Licence.parseList(s.value())))
            .add("TRES", ChangeReservation::tres)
            .add(
                    "P|artitionName",
                    (c, s) -> c.draft = c.draft.withPartition(s.value().isEmpty() ? null : s.value()))
            .add(
                    "Fe|atures",
                    (c, s) -> c.draft = c.draft.withFeatures(s.value().isEmpty() ? null : Constraint.parse(s.value())))
            .add(
                    "U|sers",
                    (c, s) -> c.audience(
                            c.audience().withUsers(edited(c.audience().users(), s, c::user))))
            .add(
                    "G|roups",
                    (c, s) -> c.audience(
                            c.audience().withGroups(edited(c.audience().groups(), s, c::group))))
            .add(
                    "A|ccounts",
                    (c, s) -> c.audience(c.audience()
                            .withAccounts(edited(c.audience().accounts(), s, name -> name.toLowerCase(Locale.ROOT)))))
            .add("Fl|ags", ChangeReservation::flags)
            .add("Com|ment", (c, s) -> c.draft = c.draft.withComment(s.value().isEmpty() ? null : s.value()))
            .add("Sk|ip", (c, _) -> c.skip())
            .addEach("Cor|eCnt CoreCount CPUCnt TRESPerNode", word -> (_, _) -> {
                throw partOfANode(word);
            })
            .addEach("B|urstBuffer M|axStartDelay W|atts", word -> (_, _) -> {
                throw Session.unsupported(word + " of a reservation", "Leave it out.");
            });

    private static final Keywords<Flag> FLAGS = new Keywords<Flag>()
            .add("Mai|ntenance", Flag.MAINT)
            .add("License_Only Any_Nodes", Flag.ANY_NODES)
            .add("Static|_Alloc", Flag.STATIC)
            .add("No_Hold|_Jobs_After_End", Flag.NO_HOLD_JOBS_AFTER_END)
            .addEach(
                    "Flex O|verlap I|gnore_Jobs Hourly Daily Weekday Weekend Weekly Part_Nodes Time_Float Replace Replace_Down Mag|netic User_Delete",
                    word -> Flag.valueOf(word.toUpperCase(Locale.ROOT)));

    private final Session session;
    private final Viewing viewing;
    private Reservation draft;
    private @Nullable Instant start;
    private @Nullable Instant end;

    private ChangeReservation(Session session, @Nullable Reservation existing, String name) {
        this.session = session;
        viewing = session.viewing();
        draft = existing != null ? existing : Reservation.named(name, viewing.now(), ZoneId.systemDefault());
    }

    static void create(Session session, List<Setting> settings) {
        try {
            var change = new ChangeReservation(session, null, name(settings));
            change.read(settings);
            Reply.Reserved reply = session.execute(new Command.SaveReservation(change.complete(), true));
            session.println("Reservation created: " + reply.name());
        } catch (Refused refused) {
            session.refused("Error creating the reservation: ", refused.refusal(), "");
        }
    }

    static void update(Session session, List<Setting> settings) {
        if (settings.size() == 1) throw Setting.noChanges();
        try {
            String name = name(settings);
            Reservation existing = session.cluster().reservations().stream()
                    .filter(each -> each.name().equals(name))
                    .findFirst()
                    .orElseThrow(() -> new Refused(
                            Code.INVALID_RESERVATION,
                            "There is no reservation " + Excerpt.of(name) + ".",
                            "sinfo -T lists them."));
            var change = new ChangeReservation(session, existing, name);
            change.read(settings);
            session.execute(new Command.SaveReservation(change.draft, false));
            session.println("Reservation updated.");
        } catch (Refused refused) {
            session.refused("Error updating the reservation: ", refused.refusal(), "");
        }
    }

    static void delete(Session session, Setting naming) {
        try {
            session.execute(new Command.DeleteReservation(naming.value()));
        } catch (Refused refused) {
            session.refused("delete_reservation " + naming.asWritten() + ": ", refused.refusal(), "");
        }
    }

    static boolean names(Setting setting) {
        return setting.key().length() >= 3
                && "ReservationName"
                        .regionMatches(true, 0, setting.key(), 0, setting.key().length());
    }

    private static String name(List<Setting> settings) {
        return settings.stream()
                .filter(each -> names(each) && each.hasValue())
                .map(Setting::value)
                .findFirst()
                .orElse("");
    }

    private void read(List<Setting> settings) {
        for (Setting setting : settings) {
            KEYS.find(setting.key().replaceFirst("[+-]$", ""))
                    .filter(_ -> setting.hasValue()
                            || names(setting)
                            || setting.key().equalsIgnoreCase("skip"))
                    .orElseThrow(setting::unknown)
                    .read(this, setting);
        }
        if (start != null && !start.equals(draft.start())) {
            if (draft.begun()) {
                throw new Refused(
                        Code.RESERVATION_STARTED,
                        "Reservation " + draft.name() + " has started.",
                        "Change its EndTime, or delete it and create another.");
            }
            draft = draft.withStart(start).withFloatsBy(null);
        }
        if (end != null) draft = draft.withLength(Duration.between(draft.start(), end));
        if (!draft.has(Flag.TIME_FLOAT)) draft = draft.withFloatsBy(null);
        else if (draft.floatsBy() == null) {
            long ahead = draft.start().getEpochSecond() - viewing.now().getEpochSecond();
            draft = draft.withFloatsBy(Duration.ofSeconds(Math.max(0, ahead)));
        }
    }

    private Reservation complete() {
        if (start == null) throw Exit.error(1, "A start time must be given." + NOT_CREATED);
        if (end == null && draft.length().isZero())
            throw Exit.error(1, "An end time or duration must be given." + NOT_CREATED);
        if (audience().equals(Audience.NOBODY))
            throw Exit.error(1, "Either Users/Groups and/or Accounts must be specified." + NOT_CREATED);
        if (draft.nodeCount() > 0 || draft.has(Flag.SPEC_NODES)) return draft;
        if (!draft.licences().isEmpty()) return draft.withFlag(Flag.ANY_NODES, true);
        if (draft.partition() != null)
            return draft.withFlag(Flag.SPEC_NODES, true).withFlag(Flag.ALL_NODES, true);
        throw Exit.error(1, "CoreCnt, Nodes, NodeCnt, BurstBuffer or Licenses must be specified." + NOT_CREATED);
    }

    private Instant time(Setting setting) {
        return Dates.parse(setting.value(), viewing.now(), viewing.times().zone());
    }

    private void duration(Setting setting) {
        Duration asked = Durations.parse(setting.value());
        Duration length = asked.equals(TimeLimit.UNLIMITED.duration())
                ? Reservation.LONGEST
                : Duration.ofMinutes(Math.ceilDiv(asked.toSeconds(), 60));
        if (setting.key().endsWith("+")) length = draft.length().plus(length);
        if (setting.key().endsWith("-")) length = draft.length().minus(length);
        draft = draft.withLength(length);
    }

    private void nodes(Setting setting) {
        boolean all = setting.value().equalsIgnoreCase("ALL");
        var nodes = new LinkedHashSet<String>(setting.key().matches(".*[+-]") ? draft.nodes() : List.of());
        List<String> named = all ? List.of() : HostList.expand(setting.value());
        if (setting.key().endsWith("-")) named.forEach(nodes::remove);
        else nodes.addAll(named);
        draft = draft.withNodes(List.copyOf(nodes))
                .withFlag(Flag.ALL_NODES, all)
                .withFlag(Flag.SPEC_NODES, all || !nodes.isEmpty());
    }

    private void nodeCount(String text) {
        if (!text.matches("(?i)\\d{1,6}k?")) {
            throw new Refused(
                    Code.INVALID_NODE_COUNT,
                    Excerpt.of(text) + " is not a number of nodes.",
                    "Write it like NodeCnt=4.");
        }
        String digits = text.replaceFirst("(?i)k", "");
        draft = draft.withNodeCount(Integer.parseInt(digits) * (digits.equals(text) ? 1 : 1024))
                .withFlag(Flag.SPEC_NODES, false)
                .withFlag(Flag.ALL_NODES, false);
    }

    private void tres(Setting setting) {
        var licences = new ArrayList<String>();
        for (String item : Text.split(setting.value(), ',')) {
            Setting part = Setting.of(item);
            if (part.key().equalsIgnoreCase("node")) nodeCount(part.value());
            else if (item.toLowerCase(Locale.ROOT).startsWith("license/"))
                licences.add(item.substring(item.indexOf('/') + 1));
            else throw partOfANode("TRES=" + Excerpt.of(item));
        }
        if (!licences.isEmpty()) draft = draft.withLicences(Licence.parseList(String.join(",", licences)));
    }

    private void flags(Setting setting) {
        for (String item : Text.split(setting.value(), ',')) {
            boolean set = !setting.key().endsWith("-") && !item.startsWith("-");
            Setting flag = Setting.of(item.replaceFirst("^[+-]", ""));
            if (flag.key().equalsIgnoreCase("purge_comp")) {
                draft = draft.withPurgeAfter(
                        !set ? null : flag.hasValue() ? Durations.parse(flag.value()) : USUAL_PURGE);
                continue;
            }
            draft = draft.withFlag(
                    FLAGS.find(flag.asWritten())
                            .orElseThrow(
                                    () -> new Refused(
                                            Code.BAD_VALUE,
                                            Excerpt.of(item) + " is not a reservation's flag.",
                                            "The usual ones are MAINT, IGNORE_JOBS, OVERLAP, FLEX, MAGNETIC, DAILY and WEEKLY.")),
                    set);
        }
    }

    private void skip() {
        if (!draft.repeats()) {
            throw new Refused(
                    Code.INVALID_RESERVATION,
                    "Reservation " + draft.name() + " does not repeat.",
                    "Delete it, or change its StartTime.");
        }
        draft = draft.next();
    }

    private Audience audience() {
        return draft.audience();
    }

    private void audience(Audience audience) {
        draft = draft.withAudience(audience);
    }

    private String user(String name) {
        return session.cluster()
                .users()
                .user(name)
                .orElseThrow(() -> new Refused(
                        Code.INVALID_USER, "There is no user " + Excerpt.of(name) + ".", "Check the name with id."))
                .name();
    }

    private String group(String name) {
        if (session.cluster().users().gid(name).isPresent()) return name;
        throw new Refused(
                Code.BAD_VALUE, "There is no group " + Excerpt.of(name) + ".", "Check the name with getent group.");
    }

    /** {@code -=} takes names out of a list that admits, and otherwise shuts them out. */
    private static List<String> edited(List<String> before, Setting setting, UnaryOperator<String> checked) {
        var names = new LinkedHashSet<String>(setting.key().matches(".*[+-]") ? before : List.of());
        boolean admitting = !names.isEmpty() && !Audience.isDenial(names.getFirst());
        boolean denying = !names.isEmpty() && !admitting;
        for (String item : Text.split(setting.value(), ',')) {
            String name = checked.apply(item.replaceFirst("^[+-]", ""));
            boolean out = setting.key().endsWith("-") || Audience.isDenial(item);
            if (out ? admitting : denying) names.remove(out ? name : "-" + name);
            else names.add(out ? "-" + name : name);
        }
        return List.copyOf(names);
    }

    private static Refused partOfANode(String what) {
        return Session.unsupported(what + " of a reservation", "Reserve whole nodes, with Nodes or NodeCnt.");
    }
}
