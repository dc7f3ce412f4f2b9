/** Batches that are put together from vectors which belong to others. */
package dev.weir.vectors.compose;
