/** The operators that need no table: ranges, filters, projections, limits and exchanges. */
package dev.weir.operators.simple;
