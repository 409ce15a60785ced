package sluice.app.doctor;

/** One thing that was found. The remedy is empty if there is nothing to do. */
record Diagnosis(Level level, String topic, String text, String remedy) {
    enum Level {
        OK,
        /** Jobs run, but not as well or as safely as they could. */
        WARNING,
        /** Jobs cannot run, or their records are at risk. */
        PROBLEM
    }

    static Diagnosis ok(String topic, String text) {
        return new Diagnosis(Level.OK, topic, text, "");
    }

    static Diagnosis warning(String topic, String text, String remedy) {
        return new Diagnosis(Level.WARNING, topic, text, remedy);
    }

    static Diagnosis problem(String topic, String text, String remedy) {
        return new Diagnosis(Level.PROBLEM, topic, text, remedy);
    }
}
