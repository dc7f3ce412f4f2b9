/** Runs Weir's stages as Spark's. {@link dev.weir.spark.WeirSpark} is the way in. */
@NullMarked
package dev.weir.spark;

import org.jspecify.annotations.NullMarked;
