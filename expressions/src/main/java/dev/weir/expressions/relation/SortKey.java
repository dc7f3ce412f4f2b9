package dev.weir.expressions.relation;

import java.io.Serializable;

/** One column of an order. NaN sorts above every number, and -0.0 equals 0.0. */
public record SortKey(int column, boolean descending, boolean nullsFirst) implements Serializable {}
