package sluice.cli.sbatch;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import sluice.cli.terminal.CallerEvent;
import sluice.cli.terminal.CallerFileException;
import sluice.cli.terminal.Invocation;
import sluice.cli.terminal.Terminal;
import sluice.model.text.Text;

/** Stands for a caller who has no process here, and so no files, input or children. It keeps what is said to it. */
final class AbsentCaller implements Terminal {
    private static final int NOT_PERMITTED = 1;

    private final Invocation invocation;
    private final List<String> said = new ArrayList<>();

    AbsentCaller(Invocation invocation) {
        this.invocation = invocation;
    }

    /** The lines since the last call, without the command's name. */
    List<String> takeLines() {
        List<String> lines = said.stream()
                .flatMap(String::lines)
                .filter(line -> !line.startsWith("Try \"sbatch --help\""))
                .map(line -> line.replaceFirst("^sbatch: (error: |warning: |fatal: )?", ""))
                .toList();
        said.clear();
        return lines;
    }

    @Override
    public Invocation invocation() {
        return invocation;
    }

    @Override
    public void out(String text) {}

    @Override
    public void err(String text) {
        said.add(text);
    }

    @Override
    public void write(Descriptor to, byte[] bytes) {
        if (to == Descriptor.ERR) err(Text.decode(bytes));
    }

    @Override
    public void flush() {}

    @Override
    public void atomically(Runnable writes) {
        writes.run();
    }

    @Override
    public void remember(String key, String value) {}

    @Override
    public Optional<String> recall(String key) {
        return Optional.empty();
    }

    @Override
    public byte[] readFile(String path, long offset, int maxBytes) throws CallerFileException {
        throw noFiles();
    }

    @Override
    public FileFacts stat(String path) throws CallerFileException {
        throw noFiles();
    }

    @Override
    public void writeFile(String path, byte[] bytes, WriteMode how, int mode) throws CallerFileException {
        throw noFiles();
    }

    @Override
    public byte[] readAllInput(int maxBytes) {
        return new byte[0];
    }

    @Override
    public void requestInput(long offset) {}

    @Override
    public void catchSignals(Set<Integer> signals) {}

    @Override
    public void enterRawMode() {}

    @Override
    public void spawn(int number, List<String> command, Map<String, String> environment, String directory)
            throws CallerFileException {
        throw noFiles();
    }

    @Override
    public void quit(int status) {}

    @Override
    public void signalChild(int signal) {}

    @Override
    public void listen(Consumer<CallerEvent> listener) {}

    private static CallerFileException noFiles() {
        return new CallerFileException(NOT_PERMITTED, "The API reads no files, so give the content itself");
    }
}
