/** Partition files that a caller hands from one engine to another. */
package dev.weir.shuffle.exchange;
