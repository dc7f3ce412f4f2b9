package dev.weir.profile;

/** The most native memory that the query held from the sample before until a moment. */
public record MemorySample(long atNanos, long bytes) {}
