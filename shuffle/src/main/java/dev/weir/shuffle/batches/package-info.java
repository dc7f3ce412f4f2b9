/**
 * Batches kept in order, column by column, in pages that can spill: cached tables, and results that
 * have not been read yet.
 */
package dev.weir.shuffle.batches;
