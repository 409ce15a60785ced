package sluice.model.job;

public record JobId(int value) implements Comparable<JobId> {
    @Override
    public int compareTo(JobId other) {
        return Integer.compare(value, other.value);
    }

    @Override
    public String toString() {
        return Integer.toString(value);
    }
}
