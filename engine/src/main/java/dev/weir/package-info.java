/**
 * Weir's API. Start at {@link dev.weir.Weir}. Names and results follow Spark's DataFrames and its
 * SQL in ANSI mode, and every failure is a {@link dev.weir.errors.WeirException}.
 */
package dev.weir;
