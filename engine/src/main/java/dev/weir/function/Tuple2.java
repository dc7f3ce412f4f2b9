package dev.weir.function;

import java.io.Serializable;

/** Two values, with the accessors of Scala's pair. */
@SuppressWarnings("IdentifierName")
public record Tuple2<A, B>(A _1, B _2) implements Serializable {}
