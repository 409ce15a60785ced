package sluice.cli.accounts;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import sluice.api.SlurmVersion;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.command.Option;
import sluice.cli.command.Option.Argument;
import sluice.cli.command.OptionTable;
import sluice.cli.command.UserCommand;
import sluice.cli.report.Layout;
import sluice.cli.scontrol.Keywords;
import sluice.model.refusal.Refused;

/** Runs one command, or without one, each line of standard input. Every word may be cut short and in any case. */
public final class Sacctmgr implements UserCommand {
    private static final Pattern WORD = Pattern.compile("(?:[^\\s\"']++|\"[^\"]*+\"?|'[^']*+'?)++");

    private static final List<Option<Desk>> OWN_OPTIONS = List.of(
            Option.flag(
                    's',
                    "associations",
                    "show users and accounts with their associations",
                    desk -> desk.withAssociations = true),
            Option.flag('i', "immediate", "commit changes without asking", desk -> desk.immediate = true),
            Option.flag('r', "readonly", "refuse every change", desk -> desk.readOnly = true),
            Option.flag('Q', "quiet", "with -i, do not list what was changed", desk -> desk.quiet = true),
            Option.harmless('v', "verbose", Argument.NONE, "there is nothing more to tell"),
            Option.unsupported(Option.NO_LETTER, "json", Argument.OPTIONAL, "accounts are listed only as tables"),
            Option.unsupported(Option.NO_LETTER, "yaml", Argument.OPTIONAL, "accounts are listed only as tables"));

    private static final OptionTable<Desk> OPTIONS =
            new OptionTable<>("sacctmgr", """
            sacctmgr [OPTION...] [COMMAND]
            Manages accounts, their users, qualities of service (QOS) and limits.

              add account NAME... [Parent=] [Description=] [Organization=] [SETTING...]
              add user NAME... Account=LIST [Partition=LIST] [DefaultAccount=] [AdminLevel=] [SETTING...]
              add qos NAME... [Priority=] [Flags=] [Preempt=] [PreemptMode=] [PreemptExemptTime=] [GraceTime=]
                  [UsageFactor=] [LimitFactor=] [LIMIT...]
              add coordinator Names=LIST Account=LIST
              modify account|user|qos|cluster [where] CONDITION... set KEY=VALUE... [RawUsage=0]
              delete account|user|qos|coordinator [where] CONDITION...
              show account|user|association|qos|cluster|tres [CONDITION...] [withassoc] [withcoord] [tree] [format=FIELDS]
              dump [file=FILE]
              load FILE [clean]

            SETTING    Fairshare= Priority= QOS= QOS+= QOS-= DefaultQOS=, or a LIMIT
            LIMIT      GrpJobs= GrpSubmit= GrpTRES= GrpTRESMins= GrpTRESRunMins= GrpWall= MaxJobs= MaxSubmit= MaxWall=
                       MaxTRES= MaxTRESPerNode= MaxTRESMins=; on a QOS also MinTRES=, and MaxJobs, MaxSubmitJobs and MaxTRES
                       PerUser= or PerAccount=. TRES are written cpu=8,mem=16G,node=2,gres/gpu=1, and -1 clears a limit
            CONDITION  NAME, or Name= Account= User= Partition= Parent= QOS= DefaultAccount= AdminLevel= Organization=""", 1, Layout.optionsAfter(OWN_OPTIONS, desk -> desk.layout));

    private interface Verb {
        void run(Desk desk, List<String> words);
    }

    private interface EntityVerb {
        void run(Desk desk, Entity entity, List<Word> words);
    }

    private static final Keywords<Verb> VERBS = new Keywords<Verb>()
            .add("ad|d cr|eate", onEntity("add", Adding::add))
            .add("m|odify up|date", onEntity("modify", Modifying::modify))
            .add("de|lete rem|ove", onEntity("delete", Deleting::delete))
            .add("sho|w li|st", onEntity("show", Showing::show))
            .add("du|mp", (desk, words) -> Dumping.dump(desk, read(words)))
            .add("lo|ad", (desk, words) -> Loading.load(desk, read(words)))
            .add(
                    "h|elp",
                    (desk, _) -> OPTIONS.scan(List.of("--help"), OptionTable.Operands.ANYWHERE)
                            .options()
                            .getFirst()
                            .applyTo(desk))
            .add("vers|ion", (desk, _) -> desk.context.terminal().out("slurm " + SlurmVersion.RELEASE + "\n"))
            // There is no second daemon to reload, and reports are worked out when they are asked for.
            .add("reco|nfigure ro|llup", (_, _) -> {});

    @Override
    public OptionTable<?> options() {
        return OPTIONS;
    }

    @Override
    public int run(Context context) {
        var desk = new Desk(context);
        List<String> words = OPTIONS.parse(context.invocation(), desk, OptionTable.Operands.ANYWHERE);
        return words.isEmpty() ? converse(desk) : attempt(desk, words);
    }

    /** Fails if any command did. */
    private static int converse(Desk desk) {
        int status = 0;
        while (true) {
            Optional<String> line = desk.ask("sacctmgr: ");
            if (!desk.context.invocation().inputIsTerminal() || line.isEmpty())
                desk.context.terminal().out(line.orElse("") + "\n");
            List<String> words = WORD.matcher(line.orElse("quit"))
                    .results()
                    .map(word -> word.group())
                    .toList();
            if (words.isEmpty()) continue;
            if (words.getFirst().matches("(?i)quit|exit")) return status;
            status = Math.max(status, attempt(desk, words));
        }
    }

    private static int attempt(Desk desk, List<String> words) {
        try {
            VERBS.find(words.getFirst())
                    .orElseThrow(() -> Exit.verbatim(1, "invalid keyword: " + words.getFirst())
                            .explained("sacctmgr --help lists the commands."))
                    .run(desk, words.subList(1, words.size()));
            return 0;
        } catch (Exit exit) {
            return exit.report(desk.context);
        } catch (Refused refused) {
            return Exit.refused(1, "", refused.refusal()).report(desk.context);
        }
    }

    private static Verb onEntity(String name, EntityVerb verb) {
        return (desk, words) -> {
            if (words.isEmpty()) throw Entity.unsupported(name, "");
            verb.run(desk, Entity.named(name, words.getFirst()), read(words.subList(1, words.size())));
        };
    }

    private static List<Word> read(List<String> words) {
        return words.stream().map(Word::of).toList();
    }
}
