package sluice.fabric.manage;

import java.lang.System.Logger.Level;
import java.util.List;
import sluice.fabric.graph.Guid;
import sluice.fabric.sweep.Survey;

/** Logs how the subnet stands, whenever that changes. */
final class StatusLog {
    private static final System.Logger LOG = System.getLogger(SubnetManager.class.getName());
    private static final int MAX_PROBLEMS_TOLD = 10;

    private String last = "";

    void passed(Term.Outcome outcome) {
        if (!outcome.problems().isEmpty()) {
            troubled(outcome.problems());
            return;
        }
        Survey survey = outcome.survey();
        int switches = survey.fabric().switches().size();
        int cables = survey.fabric().devices().stream()
                        .mapToInt(device -> device.cabledPorts().size())
                        .sum()
                / 2;
        String up = "Subnet up: " + (survey.endPorts().size() - switches) + " host ports, " + switches + " switches, "
                + cables + " cables";
        if (isNews(up) || outcome.writes() > 0)
            LOG.log(Level.INFO, up + "; " + outcome.writes() + " settings written.");
    }

    void troubled(List<String> problems) {
        var text = new StringBuilder("The subnet is not all up:");
        problems.stream()
                .limit(MAX_PROBLEMS_TOLD)
                .forEach(problem -> text.append("\n  ").append(problem));
        if (problems.size() > MAX_PROBLEMS_TOLD)
            text.append("\n  And ").append(problems.size() - MAX_PROBLEMS_TOLD).append(" more.");
        if (isNews(text.toString())) LOG.log(Level.WARNING, text.toString());
    }

    void standingBy(Guid master) {
        String text = "Standing by: the manager on port " + master + " is the master.";
        if (isNews(text)) LOG.log(Level.INFO, text);
    }

    private boolean isNews(String text) {
        boolean news = !text.equals(last);
        last = text;
        return news;
    }
}
