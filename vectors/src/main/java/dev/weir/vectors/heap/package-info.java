/** Batches on the Java heap, which is all that a caller's code ever holds. */
package dev.weir.vectors.heap;
