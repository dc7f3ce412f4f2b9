/** Evaluating the functions that take a lambda, for a batch of elements at a time. */
package dev.weir.expressions.function.lambda;
