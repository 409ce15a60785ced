package sluice.app.fabric;

import java.io.IOException;
import java.util.List;
import sluice.app.daemon.Arguments;

/**
 * One verb of {@code sluice fabric}.
 *
 * @param synopsis its name, then its options as {@link Arguments} reads them
 * @param help what it does in one line, then whatever else its {@code --help} says
 */
record Verb(String synopsis, String help, Action action) {
    interface Action {
        /** Returns the exit status. A refusal or an IOException is put into words for the user. */
        int run(Arguments arguments) throws IOException, InterruptedException;
    }

    String name() {
        return synopsis.split(" ", 2)[0];
    }

    String summary() {
        return help.lines().findFirst().orElse("");
    }

    int run(List<String> words) throws IOException, InterruptedException {
        String command = "sluice fabric " + synopsis;
        if (!words.contains("--help") && !words.contains("-h")) return action.run(new Arguments(command, words));
        System.out.print("Usage: " + command + "\n" + help);
        return 0;
    }
}
