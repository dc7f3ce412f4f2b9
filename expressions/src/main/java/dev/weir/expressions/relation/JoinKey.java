package dev.weir.expressions.relation;

import java.io.Serializable;

/**
 * A left and a right column of exactly one type that must be equal.
 *
 * @param nullsMatch whether null equals null, as in {@code <=>}
 */
public record JoinKey(int left, int right, boolean nullsMatch) implements Serializable {}
