package dev.weir;

import java.util.OptionalDouble;

/**
 * How far a running query has come.
 *
 * @param stage the number of its stage, from 1; how many there will be is not known
 * @param rows the rows that the stage has read so far
 * @param fraction about what part of the stage's input that is, if it is known
 */
public record QueryProgress(int stage, long rows, OptionalDouble fraction) {}
