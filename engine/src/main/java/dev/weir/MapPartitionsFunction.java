package dev.weir;

import java.io.Serializable;
import java.util.Iterator;

/** What {@link DataFrame#mapPartitions} does with each partition. */
@FunctionalInterface
public interface MapPartitionsFunction extends Serializable {
  /**
   * Returns the batches that replace a partition's. It may keep the batches that it is given, and
   * may fill a batch of its own again once the next is asked for. It cannot run a query.
   *
   * @throws Exception which fails the query with {@code FUNCTION_FAILED}, and is kept as the cause
   */
  Iterator<ColumnBatch> call(Iterator<ColumnBatch> input) throws Exception;
}
