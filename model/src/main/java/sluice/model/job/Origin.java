package sluice.model.job;

/** Where a job was submitted from, and the command's words joined by spaces. */
public record Origin(String host, String directory, String commandLine, int pid) {}
