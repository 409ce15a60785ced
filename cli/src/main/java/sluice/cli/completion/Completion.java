package sluice.cli.completion;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.cli.command.Context;
import sluice.cli.command.Option;
import sluice.cli.command.OptionTable;
import sluice.cli.command.UserCommand;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;

/** {@code sluice completion}: prints a bash script that completes every command's options, and some of their values. */
public final class Completion implements UserCommand {
    private static final String USAGE = """
            sluice completion [bash]
            Prints bash completion for every command. To use it: eval "$(sluice completion)\"""";

    /** The verbs that the launcher serves itself, since they work without a daemon. */
    private static final List<String> LAUNCHER_VERBS = List.of(
            "up",
            "join",
            "token",
            "leave",
            "down",
            "status",
            "doctor",
            "config",
            "backup",
            "restore",
            "simulate",
            "fabric",
            "env",
            "help",
            "version");

    private static final String VERB_PREFIX = "sluice ";

    /** Commands that list the values of an option, by the option's long name. */
    private static final Map<String, String> VALUE_SOURCES = Map.of(
            "partition", "sinfo -h -o %R",
            "nodelist", "sinfo -h -N -o %N",
            "exclude", "sinfo -h -N -o %N",
            "jobs", "squeue -h --me -o %F",
            "jobid", "squeue -h --me -o %F");

    private final OptionTable<Completion> table = new OptionTable<>("sluice completion", USAGE, 1, List.of());
    private final Supplier<List<UserCommand>> commands;

    public Completion(Supplier<List<UserCommand>> commands) {
        this.commands = commands;
    }

    @Override
    public OptionTable<?> options() {
        return table;
    }

    @Override
    public int run(Context context) {
        List<String> operands = table.parse(context.invocation(), this, OptionTable.Operands.ANYWHERE);
        for (String shell : operands.subList(1, operands.size())) {
            if (!shell.equals("bash")) {
                throw new Refused(
                        Code.UNSUPPORTED, "There is no completion for " + Excerpt.of(shell) + ".", "Ask for bash.");
            }
        }
        context.terminal().out(script());
        return 0;
    }

    private String script() {
        var optionCases = new StringBuilder();
        var valueCases = new StringBuilder();
        var verbs = new ArrayList<>(LAUNCHER_VERBS);
        var programs = new ArrayList<>(List.of("sluice"));
        for (UserCommand command : commands.get()) {
            OptionTable<?> options = command.options();
            String name = options.command().replace(VERB_PREFIX, "");
            verbs.add(name);
            if (name.equals(options.command())) programs.add(name);
            optionCases.append(wordsCase(
                    name,
                    options.options().stream()
                            .filter(option -> option.support() != Option.Support.UNSUPPORTED)
                            .map(option -> "--" + option.name()
                                    + (option.argument() == Option.Argument.REQUIRED ? "=" : ""))));
            options.options().forEach(option -> valueCases.append(valueCase(name, option)));
        }
        optionCases.append(wordsCase("sluice", verbs.stream()));
        // Bash cuts words at =, so in --partition=ma the option is two words back.
        return """
            _sluice_complete() {
              local command=${1##*/} word=$2 before=$3 words=
              [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}
              [[ $command == sluice ]] && ((COMP_CWORD > 1)) && command=${COMP_WORDS[1]}
              if [[ $word == -* || $command == sluice ]]; then
                case $command in
            %s    esac
              else
                case "$command $before" in
            %s    "scancel "* | "seff "* | "sattach "* | "wait "* | "why "* | "logs "*) words=$(squeue -h --me -o %%F 2>/dev/null) ;;
                esac
              fi
              mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
              [[ ${#COMPREPLY[@]} == 1 && $COMPREPLY == *= ]] && compopt -o nospace 2>/dev/null
              return 0
            }
            complete -o default -F _sluice_complete %s
            """.formatted(optionCases, valueCases, String.join(" ", programs));
    }

    private static String wordsCase(String command, Stream<String> words) {
        return "    " + command + ") words='" + words.collect(Collectors.joining(" ")) + "' ;;\n";
    }

    private static String valueCase(String command, Option<?> option) {
        String source = VALUE_SOURCES.get(option.name());
        if (source == null || option.argument() == Option.Argument.NONE) return "";
        String byLetter = option.letter() == Option.NO_LETTER ? "" : " | '" + command + " -" + option.letter() + "'";
        return "    '" + command + " --" + option.name() + "'" + byLetter + ") words=$(" + source
                + " 2>/dev/null) ;;\n";
    }
}
