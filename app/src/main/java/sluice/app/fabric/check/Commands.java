package sluice.app.fabric.check;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Runs this build's commands, such as sinfo. */
interface Commands {
    /** What the command printed. If it fails, this throws with that message. */
    String output(List<String> words, String onFailure) throws IOException, InterruptedException;

    /** The command's own complaints go straight to the user. */
    static String launch(List<String> words, String onFailure) throws IOException, InterruptedException {
        var builder = new ProcessBuilder(launcher()).redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.command().addAll(words);
        // Neither an enclosing job nor the user's formats may change what is run or printed.
        builder.environment()
                .keySet()
                .removeIf(name ->
                        name.matches("(SLURM|SRUN|SINFO)_.*") && !name.matches("SLURM_(CONF|ACCOUNT|QOS|RESERVATION)"));
        Process process = builder.start();
        // If this process is told to end, srun must cancel its job.
        var stop = new Thread(process::destroy);
        Runtime.getRuntime().addShutdownHook(stop);
        process.getOutputStream().close();
        String output = process.inputReader().readAllAsString();
        if (process.waitFor() != 0) throw new IOException(onFailure);
        return output;
    }

    static String launcher() {
        return Path.of(System.getProperty("sluice.build", ""), "bin", "sluice").toString();
    }
}
