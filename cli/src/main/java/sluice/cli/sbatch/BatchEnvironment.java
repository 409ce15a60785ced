package sluice.cli.sbatch;

import java.util.Map;
import sluice.cli.command.Context;
import sluice.cli.command.Exit;
import sluice.cli.request.JobRequest;
import sluice.cli.terminal.CallerFileException;
import sluice.model.blob.Blob;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Bytes;
import sluice.model.text.Digits;

/** The variables that a batch job is submitted with. Those that describe its allocation are added when it starts. */
final class BatchEnvironment {
    private BatchEnvironment() {}

    static Blob of(Context context, BatchSettings settings) {
        JobRequest request = settings.request;
        Map<String, String> offered =
                settings.exportFile == null ? request.inheritedVariables() : read(context, settings.exportFile);
        Map<String, String> variables = request.export().choose(offered);
        variables.putAll(request.variablesForSteps());
        Blob environment = Blob.ofEnvironment(variables);
        checkSize(environment.content().length());
        return environment;
    }

    private static Map<String, String> read(Context context, String fileOrDescriptor) {
        String path = Digits.value(fileOrDescriptor) == Digits.NOT_A_NUMBER
                ? fileOrDescriptor
                : "/dev/fd/" + fileOrDescriptor;
        try {
            byte[] content = context.terminal().readFile(path, 0, Blob.MAX_BYTES + 1);
            checkSize(content.length);
            return Blob.environmentOf(new Bytes(content));
        } catch (CallerFileException failure) {
            throw Exit.error(1, "Could not open user environment file " + fileOrDescriptor)
                    .explained(failure.getMessage() + ".");
        }
    }

    private static void checkSize(int bytes) {
        if (bytes > Blob.MAX_BYTES) {
            throw new Refused(
                    Code.OVER_LIMIT,
                    "The job's variables are over the limit of " + Blob.MAX_BYTES + " bytes (4 MiB).",
                    "Choose those that it needs with --export.");
        }
    }
}
