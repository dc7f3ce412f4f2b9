/** The operators that need no table: ranges, filters, projections and limits. */
package dev.weir.operators.simple;
