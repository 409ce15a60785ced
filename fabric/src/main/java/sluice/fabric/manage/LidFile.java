package sluice.fabric.manage;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import sluice.fabric.graph.Guid;
import sluice.model.text.Digits;
import sluice.model.text.Text;

/** The LIDs given out so far, kept between runs as lines of a port's GUID and its LID. To lose it does no harm to a running fabric. */
final class LidFile {
    private static final System.Logger LOG = System.getLogger(LidFile.class.getName());

    private final Path path;

    /** A machine may manage a subnet from each of its ports. */
    LidFile(Path folder, Guid managerPort) {
        path = folder.resolve("lids-" + managerPort);
    }

    Map<Guid, Integer> read() {
        var lids = new HashMap<Guid, Integer>();
        var taken = new BitSet();
        int damaged = 0;
        for (String line : lines()) {
            List<String> words = Text.split(line.strip(), ' ');
            if (words.isEmpty()) continue;
            Optional<Guid> guid = Guid.parse(words.getFirst());
            long lid = words.size() == 2 ? Digits.value(words.getLast()) : 0;
            if (guid.isEmpty() || lid < 1 || lid > Lids.MAX || taken.get((int) lid)) {
                damaged++;
            } else {
                taken.set((int) lid);
                lids.put(guid.get(), (int) lid);
            }
        }
        if (damaged > 0)
            LOG.log(
                    Level.WARNING,
                    "Ignored " + damaged + " lines of " + path + " that are not a GUID and a LID of its own.");
        return lids;
    }

    void write(Map<Guid, Integer> lids) {
        var text = new StringBuilder();
        new TreeMap<>(lids)
                .forEach(
                        (guid, lid) -> text.append(guid).append(' ').append(lid).append('\n'));
        Path draft = path.resolveSibling(path.getFileName() + ".new");
        try {
            Files.createDirectories(path.toAbsolutePath().getParent());
            Files.writeString(
                    draft,
                    text,
                    StandardOpenOption.CREATE,
                    StandardOpenOption.TRUNCATE_EXISTING,
                    StandardOpenOption.SYNC);
            Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            LOG.log(
                    Level.WARNING,
                    "Cannot save the LIDs, so a port that restarts while we are down may get a new one: " + e);
        }
    }

    private List<String> lines() {
        try {
            return Text.split(Text.decode(Files.readAllBytes(path)), '\n');
        } catch (NoSuchFileException _) {
            return List.of();
        } catch (IOException e) {
            LOG.log(Level.WARNING, "Cannot read the saved LIDs: " + e);
            return List.of();
        }
    }
}
