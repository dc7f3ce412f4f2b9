/**
 * Typed expressions, as immutable data. The function registry makes them, and {@code eval} runs
 * them.
 */
package dev.weir.expressions;
