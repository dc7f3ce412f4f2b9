package dev.weir;

import dev.weir.expressions.aggregate.JavaAggregate;
import dev.weir.vectors.heap.HeapBatch;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A caller's {@link AggregateFunction}, as the engine calls it. */
record AggregateAdapter(String name, int stateWords, AggregateFunction function)
    implements JavaAggregate {
  @Override
  public Folder folder(HeapBatch arguments) {
    ColumnBatch batch = new ColumnBatch(arguments.schema(), arguments);
    return (state, row) -> function.add(state, batch, row);
  }

  @Override
  public BiConsumer<long[], long[]> merger() {
    return function::merge;
  }

  @Override
  public Consumer<long @Nullable []> finisher(HeapBatch results) {
    ColumnBatch batch = new ColumnBatch(results.schema(), results);
    return state -> {
      int before = batch.size();
      if (state == null) {
        batch.addNull();
      } else {
        function.result(state, batch);
      }
      batch.endRow();
      if (batch.size() != before + 1) {
        throw new IllegalStateException("It must add one value, and nothing else.");
      }
    };
  }
}
