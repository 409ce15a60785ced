package sluice.app.config;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32C;
import sluice.api.hook.Wildcards;
import sluice.model.config.SlurmConf;

/** Gives one reading of a slurm.conf the files that it asks for. */
public final class ConfFiles implements SlurmConf.Includes {
    private static final int MAX_FILE_BYTES = 64 << 20;

    private final Path directory;
    private final CRC32C checksum = new CRC32C();

    /** Relative paths start from the directory. */
    public ConfFiles(Path directory) {
        this.directory = directory;
    }

    /** Differs if any file that was read does. */
    public String digest() {
        return Long.toHexString(checksum.getValue());
    }

    @Override
    public byte[] read(String path) throws IOException {
        try (InputStream in = Files.newInputStream(directory.resolve(path))) {
            byte[] content = in.readNBytes(MAX_FILE_BYTES + 1);
            if (content.length > MAX_FILE_BYTES)
                throw new IOException("It is over the limit of " + (MAX_FILE_BYTES >> 20) + " MiB");
            checksum.update(content);
            return content;
        } catch (NoSuchFileException e) {
            throw new IOException("No such file or directory", e);
        } catch (AccessDeniedException e) {
            throw new IOException("Permission denied", e);
        } catch (InvalidPathException e) {
            throw new IOException("Its name is not valid text", e);
        }
    }

    @Override
    public boolean exists(String path) {
        return Files.exists(directory.resolve(path));
    }

    @Override
    public List<String> matching(String pattern) throws IOException {
        try {
            return Wildcards.expand(directory.resolve(pattern).toString());
        } catch (InvalidPathException e) {
            throw new IOException("Its name is not valid text", e);
        }
    }
}
