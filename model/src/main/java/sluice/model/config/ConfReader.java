package sluice.model.config;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Excerpt;
import sluice.model.text.Text;

/** Turns a slurm.conf and the files that it includes into lines. Each reader reads once. */
final class ConfReader {
    private static final int MAX_TOTAL_BYTES = 16 << 20;
    private static final int MAX_FILES = 1000;
    private static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final Pattern INCLUDE =
            Pattern.compile("include\\s+\"?([^\\s\"=][^\"]*)\"?", Pattern.CASE_INSENSITIVE);
    private static final Pattern COMMENT = Pattern.compile("(?<!\\\\)#.*", Pattern.DOTALL);

    private final SlurmConf.Includes includes;
    private final String directory;
    private final List<ConfLine> lines = new ArrayList<>();
    private final Set<String> openFiles = new HashSet<>();
    private String clusterName = ClusterConfig.DEFAULTS.name();
    private long totalBytes;
    private int files;

    private ConfReader(SlurmConf.Includes includes, String directory) {
        this.includes = includes;
        this.directory = directory;
    }

    static List<ConfLine> read(String fileName, byte[] content, SlurmConf.Includes includes) {
        var reader = new ConfReader(includes, fileName.substring(0, fileName.lastIndexOf('/') + 1));
        reader.readFile(fileName, content);
        return reader.lines;
    }

    private void readFile(String fileName, byte[] content) {
        totalBytes += content.length;
        if (totalBytes > MAX_TOTAL_BYTES || ++files > MAX_FILES) {
            throw new Refused(
                    Code.OVER_LIMIT,
                    fileName + " takes the configuration over the limit of " + (MAX_TOTAL_BYTES >> 20) + " MiB in "
                            + MAX_FILES + " files.",
                    "Check that it is the file you meant.");
        }
        openFiles.add(fileName);
        String text = Text.decode(content);
        if (text.indexOf('\0') >= 0) {
            throw new Refused(Code.BAD_VALUE, fileName + " is in UTF-16, or is not text.", "Save it as UTF-8.");
        }
        Iterator<String> physical =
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
            readLine(fileName + ":" + firstNumber, joined.toString().strip());
            joined.setLength(0);
            firstNumber = number + 1;
        }
        openFiles.remove(fileName);
    }

    private void readLine(String place, String text) {
        if (text.isEmpty()) return;
        Matcher include = INCLUDE.matcher(text);
        if (include.matches()) {
            String path = include.group(1).replace("%c", clusterName);
            include(place, path.startsWith("/") ? path : directory + path);
            return;
        }
        try {
            lines.add(ConfLine.parse(place, text));
        } catch (Refused refused) {
            throw ConfLine.at(place, refused);
        }
        for (ConfLine.Setting setting : lines.getLast().settings()) {
            if (setting.key().equalsIgnoreCase("ClusterName")) clusterName = setting.value();
        }
    }

    private void include(String place, String path) {
        if (openFiles.contains(path)) {
            throw new Refused(
                    Code.BAD_VALUE, place + ": " + Excerpt.of(path) + " includes itself.", "Remove this Include line.");
        }
        try {
            readFile(path, includes.read(path));
        } catch (IOException failure) {
            throw new Refused(
                    Code.BAD_VALUE,
                    place + ": The included file '" + path + "' cannot be read ("
                            + failure.getClass().getSimpleName() + ").",
                    "Check its name and permissions; a relative name starts from the directory of slurm.conf.");
        }
    }
}
