package sluice.model.config;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;
import sluice.model.text.Text;

/** Turns the configuration's files, and those that they include, into lines. A line that is malformed is noted and left out. */
final class ConfReader {
    private static final int MAX_TOTAL_BYTES = 16 << 20;
    private static final int MAX_FILES = 1000;
    private static final int MAX_DEPTH = 32;
    private static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final Pattern INCLUDE =
            Pattern.compile("include\\s+\"?([^\\s\"=][^\"]*)\"?", Pattern.CASE_INSENSITIVE);
    private static final Pattern COMMENT = Pattern.compile("(?<!\\\\)#.*", Pattern.DOTALL);
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[]");

    private final SlurmConf.Includes includes;
    private final Findings findings;
    private final String directory;
    private final Set<String> openFiles = new HashSet<>();
    private String clusterName = ClusterConfig.DEFAULTS.name();
    private long totalBytes;
    private int files;

    ConfReader(String mainFile, SlurmConf.Includes includes, Findings findings) {
        this.includes = includes;
        this.findings = findings;
        this.directory = mainFile.substring(0, mainFile.lastIndexOf('/') + 1);
    }

    List<ConfLine> read(String fileName, byte[] content) {
        var lines = new ArrayList<ConfLine>();
        findings.attempt(fileName, () -> readFile(fileName, content, lines));
        return lines;
    }

    /** The lines of a file in the directory of slurm.conf; none if it is not there. */
    List<ConfLine> readBeside(String name) {
        var lines = new ArrayList<ConfLine>();
        String path = directory + name;
        if (includes.exists(path)) findings.attempt(path, () -> include(path, lines));
        return lines;
    }

    private void readFile(String fileName, byte[] content, List<ConfLine> lines) {
        findings.opened(fileName);
        totalBytes += content.length;
        checkRoom();
        String text = Text.decode(content);
        if (text.indexOf('\0') >= 0) {
            findings.at(fileName);
            throw new Refused(Code.BAD_VALUE, "The file is in UTF-16, or is not text.", "Save it as UTF-8.");
        }
        openFiles.add(fileName);
        var physical =
                text.substring(text.startsWith(BYTE_ORDER_MARK) ? 1 : 0).lines().iterator();
        var joined = new StringBuilder();
        for (int number = 1, firstNumber = 1; physical.hasNext(); number++) {
            String part = COMMENT.matcher(physical.next())
                    .replaceFirst("")
                    .replace("\\#", "#")
                    .stripTrailing();
            boolean continued = part.endsWith("\\");
            joined.append(part, 0, part.length() - (continued ? 1 : 0));
            if (continued && physical.hasNext()) continue;
            String place = fileName + ":" + firstNumber;
            findings.attempt(place, () -> readLine(place, joined.toString().strip(), lines));
            joined.setLength(0);
            firstNumber = number + 1;
        }
        openFiles.remove(fileName);
    }

    private void readLine(String place, String text, List<ConfLine> lines) {
        if (text.isEmpty()) return;
        Matcher include = INCLUDE.matcher(text);
        if (include.matches()) {
            findings.honoured("Include");
            String path = include.group(1).replace("%c", clusterName);
            for (String file : expand(path)) findings.attempt(place, () -> include(file, lines));
            return;
        }
        lines.add(ConfLine.parse(place, text));
        for (ConfLine.Setting setting : lines.getLast().settings()) {
            if (setting.key().equalsIgnoreCase("ClusterName")) clusterName = setting.value();
        }
    }

    /** Wildcards may match nothing, as for a directory of optional files. */
    private List<String> expand(String path) {
        String whole = path.startsWith("/") ? path : directory + path;
        try {
            return WILDCARD.matcher(path).find() ? includes.matching(whole) : List.of(whole);
        } catch (IOException failure) {
            throw unreadable(whole, failure);
        }
    }

    private void include(String path, List<ConfLine> lines) {
        if (openFiles.contains(path) || openFiles.size() > MAX_DEPTH) {
            throw new Refused(Code.BAD_VALUE, Excerpt.of(path) + " includes itself.", "Remove this Include line.");
        }
        files++;
        checkRoom();
        try {
            readFile(path, includes.read(path), lines);
        } catch (IOException failure) {
            throw unreadable(path, failure);
        }
    }

    private void checkRoom() {
        if (totalBytes <= MAX_TOTAL_BYTES && files < MAX_FILES) return;
        throw new Refused(
                Code.OVER_LIMIT,
                "The configuration is over the limit of " + (MAX_TOTAL_BYTES >> 20) + " MiB in " + MAX_FILES
                        + " files.",
                "Check that it is the file you meant.");
    }

    private static Refused unreadable(String path, IOException failure) {
        return new Refused(
                Code.BAD_VALUE,
                "The file '" + path + "' cannot be read: " + failure.getMessage() + ".",
                "Check its name and permissions; a relative name starts from the directory of slurm.conf.");
    }
}
