/** Hadoop's file systems as Java's, so that one reader and one writer serve both. */
@NullMarked
package dev.weir.spark.hadoop;

import org.jspecify.annotations.NullMarked;
