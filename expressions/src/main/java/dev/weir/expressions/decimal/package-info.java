/** Exact arithmetic on the unscaled values of decimals. */
package dev.weir.expressions.decimal;
