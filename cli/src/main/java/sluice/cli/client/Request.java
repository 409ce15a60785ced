package sluice.cli.client;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import sluice.cli.terminal.Invocation;
import sluice.cli.terminal.InvocationBuilder;
import sluice.model.fields.BadFrame;
import sluice.model.fields.FieldReader;
import sluice.model.user.ProcessLimit;

/** The first frame of a command's connection, after its version. */
record Request(Invocation invocation, Map<String, String> remembered) {
    /** For `sluice up` alone. Left in the shell, it must not travel with a job. */
    private static final String STORE_PASSWORD = "SLUICE_STORE_PASSWORD";

    /** The id is stored with every change that the command makes. */
    private static final int MAX_ID_CHARACTERS = 64;

    /** Of arguments, and of variables. An empty one takes four bytes to send, and ten times that to hold. */
    private static final int MAX_WORDS = 1 << 19;

    static Request read(FieldReader frame) {
        Invocation invocation = InvocationBuilder.builder()
                .id(frame.text())
                .command(frame.text())
                .arguments(words(frame))
                .environment(variables(words(frame)))
                .directory(frame.text())
                .host(frame.text())
                .pid(frame.u32())
                .umask(frame.u32())
                .limits(frame.list(() -> new ProcessLimit(frame.u32(), frame.u64())))
                .inputIsTerminal(frame.flag())
                .outputIsTerminal(frame.flag())
                .errorIsTerminal(frame.flag())
                .rows(frame.u32())
                .columns(frame.u32())
                .build();
        if (invocation.id().length() > MAX_ID_CHARACTERS) throw new BadFrame("a request's id is too long");
        return new Request(invocation, frame.pairs());
    }

    private static List<String> words(FieldReader frame) {
        int count = frame.u32();
        if (count < 0 || count > MAX_WORDS) throw new BadFrame("a request has over " + MAX_WORDS + " words");
        var words = new ArrayList<String>();
        while (words.size() < count) words.add(frame.text());
        return Collections.unmodifiableList(words);
    }

    /** As {@code getenv} sees them: the first of a name counts, and an entry without a name is no variable. */
    private static Map<String, String> variables(List<String> entries) {
        var variables = LinkedHashMap.<String, String>newLinkedHashMap(entries.size());
        for (String entry : entries) {
            int equals = entry.indexOf('=');
            if (equals > 0) variables.putIfAbsent(entry.substring(0, equals), entry.substring(equals + 1));
        }
        variables.remove(STORE_PASSWORD);
        return Collections.unmodifiableMap(variables);
    }
}
