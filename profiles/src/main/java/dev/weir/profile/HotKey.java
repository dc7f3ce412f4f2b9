package dev.weir.profile;

/**
 * A key that holds a hundredth or more of an operator's input.
 *
 * @param input that input's number, from 0
 * @param value its columns as SQL writes them, or empty if the profile has no values
 * @param rows an estimate from a sample
 */
public record HotKey(int input, String value, long rows) {}
