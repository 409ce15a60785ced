package sluice.app.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import sluice.model.blob.Blob;
import sluice.model.text.Bytes;
import sluice.model.text.Text;
import sluice.node.hardware.SystemFiles;
import sluice.node.pmix.Libpmix;

/** The programs and libraries around Sluice. */
final class SoftwareCheck {
    private static final String COMMANDS = "commands";
    private static final String PUT_FIRST = "Run `eval \"$(sluice env)\"`, and add that line to your shell's profile.";

    private SoftwareCheck() {}

    static Diagnosis commands(String searchPath) {
        for (String folder : Text.split(searchPath, ':')) {
            Path sbatch = Path.of(folder, "sbatch");
            if (!sbatch.isAbsolute() || !Files.isExecutable(sbatch)) continue;
            return isOurs(sbatch)
                    ? Diagnosis.ok(COMMANDS, "The first sbatch on PATH is Sluice's.")
                    : Diagnosis.warning(
                            COMMANDS, "The first sbatch on PATH, " + sbatch + ", is another Slurm's.", PUT_FIRST);
        }
        return Diagnosis.warning(COMMANDS, "There is no sbatch on PATH.", PUT_FIRST);
    }

    private static boolean isOurs(Path command) {
        try {
            return command.toRealPath().endsWith("sluice-client");
        } catch (IOException gone) {
            return false;
        }
    }

    /** By the daemon's environment, or by ours if that cannot be read. */
    static Diagnosis libpmix(SystemFiles files, String process) {
        Map<String, String> environment;
        try {
            environment =
                    Blob.environmentOf(new Bytes(Files.readAllBytes(files.resolve("/proc/" + process + "/environ"))));
        } catch (IOException anothers) {
            environment = System.getenv();
        }
        var library = new Libpmix(environment);
        return library.isInstalled()
                ? Diagnosis.ok("libpmix", library.name() + " is there, so srun can start Open MPI's programs.")
                : Diagnosis.warning(
                        "libpmix",
                        library.name()
                                + " is missing, so srun cannot start Open MPI's programs. MPICH does not need it.",
                        "Install it (`apt-get install libpmix2`, `dnf install pmix`), or set SLUICE_LIBPMIX for `sluice up`.");
    }
}
