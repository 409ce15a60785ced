package sluice.cli.scontrol;

import static sluice.cli.command.Option.NO_LETTER;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import sluice.cli.command.ClusterNames;
import sluice.cli.command.Context;
import sluice.cli.command.JsonOption;
import sluice.cli.command.Option;
import sluice.cli.command.OptionTable;
import sluice.cli.command.UserCommand;
import sluice.cli.terminal.InputLines;

/** Carries out the command on its line, or else those on standard input. It fails if any of them did. */
public final class Scontrol implements UserCommand {
    static final String USAGE = """
            scontrol [OPTION...] [COMMAND]
            Shows and changes jobs, nodes and partitions. Without a command, reads commands from standard input.

            Commands, which may be abbreviated:
              show job|step|node|partition|licenses|topology [NAME]
              show config|daemons|aliases
              show hostnames|hostlist|hostlistsorted [LIST]
              hold|uhold|release JOBS|Name=NAME
              requeue|requeuehold [Incomplete] JOBS
              suspend|resume|top JOBS
              notify JOB MESSAGE
              wait_job JOB
              write batch_script JOB [FILE|-]
              update JobId=JOBS KEY=VALUE...
              update NodeName=NODES State=DRAIN|DOWN|RESUME [Reason=TEXT]
              power up|down [asap|force] NODES
              create NodeName=NODES KEY=VALUE...
              delete NodeName=NODES
              reconfigure
              create|update PartitionName=NAME KEY=VALUE...
              delete PartitionName=NAME
              token [lifespan=SECONDS] [username=NAME]
              completing, ping, version""";

    private static final OptionTable<Session> OPTIONS = new OptionTable<Session>(
            "scontrol",
            USAGE,
            1,
            List.of(
                    Option.<Session>flag('a', "all", "include hidden partitions", s -> s.hiddenToo = true)
                            .variable("SCONTROL_ALL"),
                    Option.flag(
                            NO_LETTER, "hide", "leave hidden partitions out, as is usual", s -> s.hiddenToo = false),
                    Option.flag('d', "details", "show what a job has on each node", s -> s.details = true),
                    Option.flag('o', "oneliner", "one line for each thing shown", s -> s.oneLine = true),
                    JsonOption.of(s -> s.json = true),
                    Option.flag('Q', "quiet", "let the exit status alone tell of refusals", s -> s.quiet = true),
                    Option.flag('v', "verbose", "undo --quiet", s -> s.quiet = false),
                    Option.<Session>value('M', "clusters", "NAME", "this cluster's name", (s, v) -> s.clusters = v)
                            .alias("cluster")
                            .variable("SLURM_CLUSTERS"),
                    harmless(NO_LETTER, "federation", "there is no federation"),
                    harmless(NO_LETTER, "sibling", "there is no federation"),
                    harmless(NO_LETTER, "local", "everything is local"),
                    harmless('F', "future", "every node is always shown"),
                    Option.unsupported(
                            'u', "uid", Option.Argument.REQUIRED, "a command always acts as the user who runs it"),
                    Option.unsupported(
                            NO_LETTER, "yaml", Option.Argument.OPTIONAL, "use --json, which YAML parsers read too")));

    /** A word of a command on standard input. Blanks between quotes belong to it. */
    private static final Pattern WORD = Pattern.compile("(?:[^\\s\"']++|\"[^\"]*+\"?|'[^']*+'?)++");

    private static Option<Session> harmless(char letter, String name, String why) {
        return Option.<Session>harmless(letter, name, Option.Argument.NONE, why)
                .variable("SCONTROL_" + name.toUpperCase(Locale.ROOT));
    }

    @Override
    public OptionTable<?> options() {
        return OPTIONS;
    }

    @Override
    public int run(Context context) {
        var session = new Session(context);
        List<String> words = OPTIONS.parse(context.invocation(), session, OptionTable.Operands.ANYWHERE);
        if (session.clusters != null) ClusterNames.check(context, session.clusters);
        if (words.isEmpty()) converse(session);
        else Verbs.run(session, words);
        return session.status();
    }

    private static void converse(Session session) {
        var input = new InputLines(session.context.terminal());
        boolean echo = !session.context.invocation().inputIsTerminal();
        List<String> last = List.of();
        while (!session.ended) {
            Optional<String> line = input.ask("scontrol: ");
            if (echo || line.isEmpty()) session.println(line.orElse(""));
            if (line.isEmpty()) return;
            List<String> words = WORD.matcher(line.get())
                    .results()
                    .map(word -> word.group().replaceAll("\"([^\"]*)\"|'([^']*)'", "$1$2"))
                    .toList();
            if (!words.equals(List.of("!!"))) last = words;
            if (!last.isEmpty()) Verbs.run(session, last);
        }
    }
}
