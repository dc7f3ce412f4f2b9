/**
 * What a join's table has beside its hash index: an index of integers, and lists of the rows that
 * share a key.
 */
package dev.weir.operators.join.index;
