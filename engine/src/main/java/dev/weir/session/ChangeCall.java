package dev.weir.session;

import static java.util.Objects.requireNonNull;

import dev.weir.planner.physical.Query;
import dev.weir.runtime.prepared.ReusablePlan;
import dev.weir.runtime.profiling.QueryProfile;
import dev.weir.tables.InputTable;
import dev.weir.tables.Table;
import dev.weir.tables.live.GivenRows;
import dev.weir.types.StructType;
import dev.weir.vectors.heap.HeapBatch;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes the rows of a prepared change's query, for one thread. The batch of a few is filled again.
 */
public final class ChangeCall implements ReusablePlan.Collector<GivenRows> {
  private final Session session;
  private final Function<InputTable, Table> inputs;
  private @Nullable HeapBatch batch;

  public ChangeCall(Session session, Function<InputTable, Table> inputs) {
    this.session = session;
    this.inputs = inputs;
  }

  @Override
  public Table input(InputTable place) {
    return inputs.apply(place);
  }

  @Override
  public HeapBatch batch(StructType schema) {
    if (batch == null || !batch.schema().equals(schema)) {
      batch = new HeapBatch(schema);
    }
    batch.truncate(0);
    return batch;
  }

  @Override
  public GivenRows finished(Supplier<QueryProfile> profile) {
    session.queries().finishedDirectly(profile);
    return new GivenRows.OnHeap(requireNonNull(batch));
  }

  @Override
  public GivenRows schedule(Query query) {
    return new GivenRows.Cached(session.queries().cache("a change", query));
  }
}
