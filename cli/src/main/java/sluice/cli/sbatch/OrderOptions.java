package sluice.cli.sbatch;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import sluice.api.batch.BadPart;
import sluice.cli.command.Option;
import sluice.cli.command.OptionTable;
import sluice.cli.command.OptionTable.Given;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;
import sluice.model.text.Excerpt;
import sluice.model.text.Spelling;

/** Finds the options that a program names. It has no need of abbreviations, which a new option could make ambiguous. */
final class OrderOptions {
    /** These steer the command, or have it read a file of the caller's. */
    private static final Set<String> COMMAND_ONLY = Set.of(
            "help",
            "usage",
            "version",
            "wait",
            "wrap",
            "test-only",
            "parsable",
            "quiet",
            "verbose",
            "export-file",
            "nodefile");

    private final Map<String, Option<BatchSettings>> byName = new TreeMap<>();

    OrderOptions(OptionTable<BatchSettings> table) {
        for (Option<BatchSettings> option : table.options()) {
            byName.put(option.name(), option);
            option.aliases().forEach(alias -> byName.put(alias, option));
        }
    }

    List<Given<BatchSettings>> read(Map<String, Object> options) {
        var given = new ArrayList<Given<BatchSettings>>();
        options.forEach((name, value) -> {
            Option<BatchSettings> option = named(name);
            if (value instanceof Boolean on && option.argument() != Option.Argument.REQUIRED) {
                if (on) given.add(new Given<>(option, ""));
            } else if (option.argument() == Option.Argument.NONE) {
                throw bad(name, name + " is a flag.", "Give true or false.");
            } else if (value instanceof String || value instanceof Number) {
                given.add(new Given<>(option, value.toString()));
            } else {
                throw bad(name, name + " takes a value.", "Give a string or a number.");
            }
        });
        return given;
    }

    private Option<BatchSettings> named(String name) {
        if (COMMAND_ONLY.contains(name)) throw bad(name, name + " is only for the command sbatch.", "Leave it out.");
        Option<BatchSettings> option = byName.get(name);
        if (option != null) return option;
        throw bad(
                name,
                "sbatch has no option " + Excerpt.of(name) + ".",
                Spelling.closest(name, byName.keySet())
                        .map(near -> "Did you mean " + near + "?")
                        .orElse("Use the long names of `sbatch --help`, without their dashes."));
    }

    private static BadPart bad(String name, String cause, String remedy) {
        return new BadPart("options." + name, new Refusal(Code.BAD_VALUE, cause, remedy));
    }
}
