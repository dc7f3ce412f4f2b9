/** Delta tables. Delta Kernel reads and writes the log, and Weir's own Parquet code the data. */
@NullMarked
package dev.weir.delta;

import org.jspecify.annotations.NullMarked;
