package dev.weir;

import static java.util.Objects.requireNonNull;

import dev.weir.core.UserCode;
import dev.weir.expressions.relation.PartitionFunction;
import dev.weir.expressions.time.Zone;
import dev.weir.types.StructType;
import dev.weir.vectors.heap.HeapBatch;
import java.util.Iterator;

/** A caller's {@link MapPartitionsFunction}, as the engine calls it. */
record BatchMapping(MapPartitionsFunction function, StructType input, StructType output, Zone zone)
    implements PartitionFunction {
  private static final String NAME = "The function of mapPartitions";

  @Override
  public Iterator<HeapBatch> apply(Iterator<HeapBatch> batches) {
    Iterator<ColumnBatch> given =
        new Iterator<>() {
          @Override
          public boolean hasNext() {
            return batches.hasNext();
          }

          @Override
          public ColumnBatch next() {
            return new ColumnBatch(input, batches.next(), () -> zone);
          }
        };
    Iterator<ColumnBatch> made =
        UserCode.call(NAME, () -> requireNonNull(function.call(given), "It returned null."));
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return UserCode.call(NAME, made::hasNext);
      }

      @Override
      public HeapBatch next() {
        return UserCode.call(NAME, () -> requireNonNull(made.next(), "It gave a null batch."))
            .rowsFor(output);
      }
    };
  }
}
