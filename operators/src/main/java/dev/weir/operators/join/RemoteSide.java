package dev.weir.operators.join;

import dev.weir.expressions.relation.JoinKey;
import dev.weir.operators.Fanout;
import dev.weir.operators.MemoryGrant;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.filter.RuntimeFilter;
import dev.weir.types.StructType;
import dev.weir.vectors.stream.BatchSink;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A build side that lies on other machines, whose keys are fetched only to make a filter. */
public final class RemoteSide implements BuiltSide {
  private final JoinSpec keysOnly;
  private final JoinSide side;
  private final List<Integer> columns;
  private final long rows;
  private final BiConsumer<List<Integer>, BatchSink> fetch;
  private final RuntimeFilterBuilder filters;
  private final OperatorContext context;
  private @Nullable SideSink fetched;

  /** Takes what runs some of the side's columns into a sink. */
  public RemoteSide(
      JoinSpec spec,
      boolean isLeft,
      long rows,
      BiConsumer<List<Integer>, BatchSink> fetch,
      OperatorContext context) {
    this.rows = rows;
    this.fetch = fetch;
    this.context = context;
    List<JoinKey> keys = spec.keys();
    columns = keys.stream().map(key -> isLeft ? key.left() : key.right()).toList();
    StructType own = isLeft ? spec.left() : spec.right();
    StructType schema = new StructType(columns.stream().map(own::field).toList());
    keysOnly =
        JoinSpec.lookup(
            schema,
            IntStream.range(0, keys.size())
                .mapToObj(at -> new JoinKey(at, at, keys.get(at).nullsMatch()))
                .toList());
    side = new JoinSide(keysOnly, isLeft);
    filters = new RuntimeFilterBuilder(spec, new JoinSide(spec, !isLeft), context);
  }

  @Override
  public long buildRows() {
    return rows;
  }

  @Override
  public Optional<RuntimeFilter> filter(int key) {
    return filters.of(
        key,
        side.layout,
        rows,
        (loop, action) -> RuntimeFilter.Rows.of(keys().partitions()).scan(loop, action));
  }

  private SideSink keys() {
    if (fetched == null) {
      fetched = new SideSink(keysOnly, side, Fanout.of(1, MemoryGrant.LEAST_BYTES), null, context);
      fetch.accept(columns, fetched);
    }
    return fetched;
  }

  /** Frees the keys. The filters last as long as the query. */
  public void dropKeys() {
    if (fetched != null) {
      fetched.close();
    }
  }
}
