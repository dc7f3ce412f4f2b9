/**
 * Window functions. Rows are sorted as for a sort, but split only between partitions; each function
 * then walks the sorted rows with cursors that only move forwards, so that a partition larger than
 * memory can stay in pages that spill.
 */
package dev.weir.operators.window;
