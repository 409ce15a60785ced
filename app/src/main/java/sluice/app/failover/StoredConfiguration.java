package sluice.app.failover;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import sluice.app.config.ConfFiles;
import sluice.app.daemon.Configuration;
import sluice.app.daemon.ConfigurationSource;
import sluice.app.home.Role;
import sluice.app.machine.Machine;
import sluice.model.config.ClusterConfig;
import sluice.model.config.NodeConfig;
import sluice.model.config.SlurmConf;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Text;

/**
 * The configuration in force, as the database keeps it. A controller that took over with its own files would end the jobs
 * on any node that they lack.
 *
 * @param home the id of the home whose controller read it
 * @param file null if that machine was detected
 * @param contents of every file that was read, by the name under which it was asked for
 * @param matches what each wildcard stood for
 * @param detected that machine's node; null if there is a file, or it runs no jobs
 */
public record StoredConfiguration(
        String home,
        @Nullable String file,
        String digest,
        Map<String, String> contents,
        Map<String, List<String>> matches,
        @Nullable NodeConfig detected)
        implements SlurmConf.Includes {
    public static final String NOTE = "configuration";

    /** Throws {@link Refused} if the files are bad. */
    public static StoredConfiguration of(String home, Optional<Path> file, Role.Head role) {
        Configuration read = new ConfigurationSource(file, role).current();
        if (file.isEmpty()) {
            NodeConfig node = read.cluster().nodes().stream().findFirst().orElse(null);
            return new StoredConfiguration(home, null, read.digest(), Map.of(), Map.of(), node);
        }
        var recorder = new Recorder(new ConfFiles(Path.of("")), new TreeMap<>(), new TreeMap<>());
        String name = file.get().toString();
        parse(name, recorder);
        return new StoredConfiguration(
                home, name, recorder.files().digest(), recorder.contents(), recorder.matches(), null);
    }

    Configuration load() {
        if (file == null) {
            ClusterConfig cluster = detected != null
                    ? ClusterConfig.detected(detected)
                    : ConfigurationSource.withoutNodes(
                            ClusterConfig.detected(Machine.here().detect()));
            return new Configuration(cluster, List.of(), Optional.empty(), digest);
        }
        SlurmConf.Loaded loaded = parse(file, this);
        return new Configuration(loaded.config(), loaded.warnings(), Optional.of(Path.of(file)), digest);
    }

    @Override
    public byte[] read(String path) throws IOException {
        String content = contents.get(path);
        if (content == null) throw new IOException("No such file or directory");
        return Text.encode(content);
    }

    @Override
    public boolean exists(String path) {
        return contents.containsKey(path);
    }

    @Override
    public List<String> matching(String pattern) {
        return matches.getOrDefault(pattern, List.of());
    }

    private static SlurmConf.Loaded parse(String name, SlurmConf.Includes files) {
        try {
            return SlurmConf.parse(name, files.read(name), files);
        } catch (IOException gone) {
            throw new Refused(
                    Code.BAD_VALUE, "Cannot read the configuration " + name + ": " + gone.getMessage() + ".", "");
        }
    }

    private record Recorder(ConfFiles files, Map<String, String> contents, Map<String, List<String>> matches)
            implements SlurmConf.Includes {
        @Override
        public byte[] read(String path) throws IOException {
            byte[] content = files.read(path);
            contents.put(path, Text.decode(content));
            return content;
        }

        @Override
        public boolean exists(String path) {
            return files.exists(path);
        }

        @Override
        public List<String> matching(String pattern) throws IOException {
            List<String> found = files.matching(pattern);
            matches.put(pattern, found);
            return found;
        }
    }
}
