package dev.weir.planner.syntax;

/** One key of an ORDER BY. */
public record Ordering(Term term, boolean ascending, boolean nullsFirst) {}
