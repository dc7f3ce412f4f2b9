/** Aggregate functions, as plans name them. */
package dev.weir.expressions.aggregate;
