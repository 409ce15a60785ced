package sluice.cli.sbatch;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sluice.model.text.Digits;

/** Translates the common #PBS and #BSUB directives into sbatch's options, and warns of each one that it leaves out. */
final class ForeignDirectives {
    private static final String PBS = "#PBS";
    private static final String LSF = "#BSUB";

    /** Options whose value means the same to sbatch. */
    private static final Map<String, String> PBS_VALUES = Map.of(
            "-N",
            "--job-name=",
            "-o",
            "--output=",
            "-e",
            "--error=",
            "-A",
            "--account=",
            "-M",
            "--mail-user=",
            "-J",
            "--array=",
            "-t",
            "--array=",
            "-d",
            "--chdir=",
            "-v",
            "--export=ALL,",
            "-q",
            "--partition=");

    private static final Map<String, String> LSF_VALUES = Map.of(
            "-J",
            "--job-name=",
            "-o",
            "--output=",
            "-e",
            "--error=",
            "-oo",
            "--output=",
            "-eo",
            "--error=",
            "-P",
            "--account=",
            "-q",
            "--partition=",
            "-cwd",
            "--chdir=",
            "-u",
            "--mail-user=",
            "-M",
            "--mem-per-cpu=");

    private static final Map<String, String> PBS_RESOURCES = Map.of(
            "walltime",
            "--time=",
            "mem",
            "--mem=",
            "pmem",
            "--mem-per-cpu=",
            "procs",
            "--ntasks=",
            "file",
            "--tmp=",
            "ppn",
            "--ntasks-per-node=",
            "mpiprocs",
            "--ntasks-per-node=",
            "ncpus",
            "--mincpus=",
            "ngpus",
            "--gpus-per-node=",
            "gpus",
            "--gpus-per-node=");

    private static final Map<Character, String> PBS_MAIL = Map.of('a', "FAIL", 'b', "BEGIN", 'e', "END", 'n', "NONE");

    /** A colon separates resources, unless digits follow it as in a time. */
    private static final Pattern RESOURCE_SEPARATOR = Pattern.compile(",|:(?!\\d+(?:[:,]|$))");

    private static final Pattern LSF_ARRAY = Pattern.compile("(.*)\\[([^\\]]+)\\](%\\d+)?");

    private final List<String> options = new ArrayList<>();
    private final List<String> leftOut = new ArrayList<>();

    static boolean isOne(String line) {
        return line.startsWith(PBS + " ")
                || line.startsWith(PBS + "\t")
                || line.startsWith(LSF + " ")
                || line.startsWith(LSF + "\t");
    }

    void add(String scriptName, int number, String line) {
        String mark = line.startsWith(PBS) ? PBS : LSF;
        Deque<String> words = new ArrayDeque<>(DirectiveLine.parse(scriptName, number, line.substring(mark.length()))
                .words());
        while (!words.isEmpty()) {
            String option = words.removeFirst();
            String value = words.isEmpty() || words.getFirst().startsWith("-") ? "" : words.removeFirst();
            boolean translated = mark.equals(PBS) ? addPbs(option, value) : addLsf(option, value);
            if (!translated) leftOut.add((mark + " " + option + " " + value).strip());
        }
    }

    List<String> options() {
        return options;
    }

    List<String> warnings() {
        if (leftOut.isEmpty()) return List.of();
        return List.of(
                "These directives are not read: " + String.join("; ", leftOut) + ". Write them as #SBATCH lines.");
    }

    private boolean addPbs(String option, String value) {
        switch (option) {
            case "-l" -> RESOURCE_SEPARATOR.splitAsStream(value).forEach(this::addPbsResource);
            case "-h" -> options.add("--hold");
            case "-r" -> options.add(value.equals("n") ? "--no-requeue" : "--requeue");
            case "-m" ->
                value.chars()
                        .forEach(c ->
                                options.add("--mail-type=" + PBS_MAIL.getOrDefault((char) c, Character.toString(c))));
            case "-W" -> {
                return value.startsWith("depend=")
                        && options.add("--dependency=" + value.substring("depend=".length()));
            }
            case "-V", "-j" -> {} // Passing on all variables and joining the two streams are what sbatch does anyway.
            default -> {
                return addValue(PBS_VALUES.get(option), value);
            }
        }
        return true;
    }

    private void addPbsResource(String resource) {
        String[] parts = resource.split("=", 2);
        String value = parts.length > 1 ? parts[1] : "";
        boolean countsNodes = (parts[0].equals("nodes") || parts[0].equals("select")) && Digits.value(value) > 0;
        if (!addValue(countsNodes ? "--nodes=" : PBS_RESOURCES.get(parts[0]), value))
            leftOut.add(PBS + " -l " + resource);
    }

    private boolean addLsf(String option, String value) {
        Matcher array = LSF_ARRAY.matcher(value);
        if (option.equals("-J") && array.matches()) {
            options.add("--array=" + array.group(2) + Objects.requireNonNullElse(array.group(3), ""));
            return addValue("--job-name=", array.group(1));
        }
        return switch (option) {
            case "-x" -> options.add("--exclusive");
            case "-n" -> addValue("--ntasks=", value.substring(value.indexOf(',') + 1));
            case "-m" -> addValue("--nodelist=", value.replace(' ', ','));
            case "-W" ->
                addValue("--time=", value.contains(":") ? value + ":00" : value); // LSF means hours and minutes.
            case "-o", "-e", "-oo", "-eo" -> addValue(LSF_VALUES.get(option), value.replace("%I", "%a"));
            default -> addValue(LSF_VALUES.get(option), value);
        };
    }

    private boolean addValue(@Nullable String prefix, String value) {
        return prefix != null && !value.isEmpty() && options.add(prefix + value);
    }
}
