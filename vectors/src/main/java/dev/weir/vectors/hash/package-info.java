/**
 * The two hashes: a seeded one inside the engine, and Spark's for partitions that users can see.
 */
package dev.weir.vectors.hash;
