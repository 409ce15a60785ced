package sluice.cli.accounts;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import sluice.cli.command.Exit;
import sluice.cli.scontrol.Keywords;
import sluice.cli.terminal.CallerFileException;
import sluice.model.account.Account;
import sluice.model.account.AccountRecords;
import sluice.model.account.AccountUser;
import sluice.model.account.Association;
import sluice.model.account.Directory;
import sluice.model.account.Qos;
import sluice.model.command.Command;
import sluice.model.config.ClusterConfig;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Text;

/** {@code sacctmgr load}: adds what a dump has and sets what it sets, all of it or none. */
final class Loading {
    static final int MAX_FILE_BYTES = 32 << 20;
    static final Keywords<Boolean> FILE = new Keywords<Boolean>().add("F|ile", true);

    private static final Pattern LINE = Pattern.compile("(\\w+)\\s*-\\s*(.*)");

    private final Draft draft;
    private final ClusterConfig config;
    private final Map<String, Set<String>> coordinators = new TreeMap<>();
    private final Set<String> ignored = new TreeSet<>();
    private String parent = Account.ROOT;

    private Loading(Draft draft, ClusterConfig config) {
        this.draft = draft;
        this.config = config;
    }

    static void load(Desk desk, List<Word> words) {
        String file = null;
        boolean clean = false;
        for (Word word : words) {
            if (word.text().equalsIgnoreCase("clean")) clean = true;
            else if (word.isBare() || FILE.find(word.key()).isPresent()) file = word.value();
            else if (Filter.keyOf(word).orElse(null) != Filter.By.CLUSTER) throw word.unknownOption();
        }
        if (file == null) throw Exit.verbatim(1, " No filename given, specify one with file=''");
        String name = file;
        String text = read(desk, file);
        boolean afresh = clean;
        desk.change(draft -> apply(draft, desk.config(), name, text, afresh));
    }

    /** Whichever cluster the file is of, its accounts become this one's. */
    static void apply(Draft draft, ClusterConfig config, String file, String text, boolean clean) {
        if (clean) {
            AccountRecords all = draft.records();
            new AccountRecords(all.accounts(), all.users(), all.associations(), List.of())
                    .entries()
                    .forEach(draft::remove);
            AccountRecords.BUILT_IN.entries().stream()
                    .filter(entry -> !(entry instanceof Qos))
                    .forEach(draft::put);
        }
        var loading = new Loading(draft, config);
        List<String> lines = text.lines().map(String::strip).toList();
        for (int i = 0; i < lines.size(); i++) {
            try {
                if (!lines.get(i).isEmpty() && !lines.get(i).startsWith("#")) loading.line(lines.get(i));
            } catch (Refused | Exit fault) {
                String cause = String.valueOf(fault.getMessage())
                        .strip()
                        .lines()
                        .findFirst()
                        .orElse("");
                throw Exit.error(1, file + ", line " + (i + 1) + ": " + cause, "Nothing was loaded.");
            }
        }
        loading.finish();
    }

    private static String read(Desk desk, String file) {
        try {
            byte[] bytes = desk.context.terminal().readFile(file, 0, MAX_FILE_BYTES + 1);
            if (bytes.length <= MAX_FILE_BYTES) return Text.decode(bytes);
            throw new Refused(Code.OVER_LIMIT, "A dump may have " + MAX_FILE_BYTES + " bytes.", "Load it in parts.");
        } catch (CallerFileException failure) {
            throw Exit.error(1, "Unable to read " + file + ": " + failure.getMessage());
        }
    }

    private void line(String line) {
        Matcher parts = LINE.matcher(line);
        List<String> items = parts.matches() ? items(parts.group(2)) : List.of();
        if (items.isEmpty()) throw malformed();
        String name = Directory.canonical(Word.unquoted(items.getFirst()));
        List<Word> words = items.stream().skip(1).map(Word::of).collect(Collectors.toCollection(ArrayList::new));
        for (String key : List.of("DefaultWCKey", "WCKeys", "Comment", "Classification"))
            if (!take(words, key).isEmpty()) ignored.add(key);
        switch (Directory.canonical(parts.group(1))) {
            case "qos" ->
                draft.put(new QosAssignments(words, config)
                        .applyTo(Objects.requireNonNullElse(draft.qos(name), Qos.named(name))));
            case "cluster", "machine" ->
                association(Assignments.Subject.CLUSTER, words, draft.original().root());
            case "parent" -> {
                if (draft.account(name) == null)
                    throw new Refused(
                            Code.BAD_VALUE, "Parent " + name + " is not an account.", "Put its Account line first.");
                parent = name;
            }
            case "account", "project" -> account(name, words);
            case "user" -> user(name, words);
            default -> throw malformed();
        }
    }

    private void account(String name, List<Word> words) {
        if (draft.account(name) == null) draft.addAccount(name, parent);
        words.add(Word.of("Parent=" + parent));
        Assignments assignments = association(Assignments.Subject.ACCOUNT, words, Association.ofAccount(name, parent));
        draft.put(assignments.applyTo(Objects.requireNonNull(draft.account(name))));
    }

    private void user(String name, List<Word> words) {
        take(words, "Coordinator")
                .forEach(account -> coordinators
                        .computeIfAbsent(account, _ -> new TreeSet<>())
                        .add(name));
        List<String> partitions = take(words, "Partition");
        Assignments assignments = association(
                Assignments.Subject.USER,
                words,
                Association.ofUser(parent, name, partitions.isEmpty() ? "" : partitions.getFirst()));
        draft.put(assignments.applyTo(Objects.requireNonNullElse(
                draft.user(name), new AccountUser(name, parent, AccountUser.AdminLevel.NONE))));
    }

    private Assignments association(Assignments.Subject subject, List<Word> words, Association ifNew) {
        var assignments = new Assignments(subject, words, draft, config);
        Association known = draft.association(ifNew.account(), ifNew.user(), ifNew.partition());
        draft.put(assignments.applyTo(
                known != null
                        ? known
                        : ifNew.withId(
                                draft.original().orImplied(ifNew.holder()).id())));
        return assignments;
    }

    private void finish() {
        coordinators.forEach((name, users) -> {
            Account account = draft.account(name);
            if (account == null)
                throw new Refused(
                        Code.BAD_VALUE, "There is no account " + name + " to coordinate.", "Nothing was loaded.");
            users.addAll(account.coordinators());
            draft.put(account.withCoordinators(List.copyOf(users)));
        });
        Command.EditAccounts change = draft.command();
        int before = change.before().size();
        int after = change.after().size();
        int changed = after
                - change.after().edited(change.before(), AccountRecords.NONE).size();
        if (before == 0 && after == 0) draft.say(" Nothing new added.");
        else
            draft.say(" Adding %d, changing %d and deleting %d accounts, users, associations and QOS"
                    .formatted(after - changed, changed, before - changed));
        ignored.forEach(key -> draft.say(" Warning: " + key + " is left out."));
    }

    /** Removes the words with this key, and returns their names. */
    private static List<String> take(List<Word> words, String key) {
        List<Word> taken =
                words.stream().filter(word -> word.key().equalsIgnoreCase(key)).toList();
        words.removeAll(taken);
        return taken.stream().flatMap(word -> word.names().stream()).toList();
    }

    /** A colon parts them, unless it is in quotes or, as in a time or a GPU's type, no key follows it. */
    private static List<String> items(String text) {
        var items = new ArrayList<String>();
        char quote = 0;
        int start = 0;
        for (int i = 0; i <= text.length(); i++) {
            char next = i == text.length() ? ':' : text.charAt(i);
            if (next == ':' && (quote == 0 || i == text.length())) {
                String item = text.substring(start, i).strip();
                start = i + 1;
                boolean continues = !items.isEmpty()
                        && (!item.contains("=") || items.getLast().matches(".*[=,]gres/[^=,]+"));
                if (!item.isEmpty()) items.add(continues && items.size() > 1 ? items.removeLast() + ":" + item : item);
            } else if (next == quote) {
                quote = 0;
            } else if (quote == 0 && (next == '\'' || next == '"')) {
                quote = next;
            }
        }
        return items;
    }

    private static Refused malformed() {
        return new Refused(Code.BAD_VALUE, "It is not Cluster, QOS, Parent, Account or User, a dash and a name.", "");
    }
}
