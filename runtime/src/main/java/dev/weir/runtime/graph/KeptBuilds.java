package dev.weir.runtime.graph;

import static java.util.Objects.requireNonNull;

import dev.weir.operators.join.SharedTable;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import dev.weir.shuffle.batches.StoredRows;
import dev.weir.tables.LiteralTable;
import dev.weir.tables.Table;
import dev.weir.tables.memory.TableSnapshot;
import dev.weir.types.StructType;
import dev.weir.vectors.heap.HeapBatch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Rewrites plans whose joins take their hash tables ready made, from slots among the query's
 * tables.
 */
public final class KeptBuilds {
  private static final String NAME = "kept build";

  /** What fills the slot of a build that is not ready. */
  public static final Table NOT_READY = new LiteralTable(NAME, new HeapBatch(new StructType()));

  private KeptBuilds() {}

  /** Returns what stands for a side in a plan that takes its table from a slot. */
  public static PlanNode scan(PlanNode side, int slot) {
    List<Integer> columns = IntStream.range(0, side.schema().size()).boxed().toList();
    return side.with(new Operation.Scan(slot, NAME, columns, List.of()), List.of());
  }

  /** Returns what fills that slot, and closes the table once it is released. */
  public static TableSnapshot holding(PlanNode side, SharedTable table) {
    LiteralTable none = new LiteralTable(NAME, new HeapBatch(side.schema()));
    return new TableSnapshot(none, StoredRows.of(none.rows()), null, table, table::close);
  }

  /** The input of a join that is built, and the {@link #scan} that replaces it. */
  public record Side(boolean isLeft, PlanNode scan) {}

  /** Returns a plan with other build sides for some joins, which are given by their ids. */
  public static PlanNode replace(PlanNode root, Map<Integer, Side> sides) {
    Map<Integer, PlanNode> done = new HashMap<>();
    for (PlanNode node : root.all()) {
      List<PlanNode> inputs = new ArrayList<>();
      node.inputs().forEach(input -> inputs.add(requireNonNull(done.get(input.id()))));
      Operation operation = node.operation();
      Side side = sides.get(node.id());
      if (side != null && operation instanceof Operation.Join join) {
        inputs.set(side.isLeft() ? 0 : 1, side.scan());
        operation = join.as(Operation.Join.Strategy.INDEXED, side.isLeft());
      }
      done.put(node.id(), node.with(operation, inputs));
    }
    return requireNonNull(done.get(root.id()));
  }
}
