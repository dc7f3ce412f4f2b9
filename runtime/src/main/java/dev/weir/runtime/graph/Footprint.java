package dev.weir.runtime.graph;

import dev.weir.core.Settings;
import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.memory.Page;
import dev.weir.operators.MemoryGrant;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import dev.weir.planner.physical.Query;
import dev.weir.shuffle.batches.BatchStore;
import dev.weir.types.DataType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Storage;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The most drivers that a query runs on, and the least memory that each needs, whatever its data.
 *
 * @param driverBytes the unspillable memory of one driver, in the stage that needs the most
 */
public record Footprint(int drivers, int batchRows, long driverBytes) {
  private static final int FEWEST_BATCH_ROWS = 64;

  /**
   * Returns the footprint with the most drivers that fits half of the query's memory, or refuses
   * the query.
   */
  public static Footprint of(
      Query query, Settings settings, long cap, long engineLimit, long writerBytes) {
    int batchRows = settings.get(Settings.BATCH_ROWS);
    long driverBytes = new Meter(query, batchRows, engineLimit).driverBytes(writerBytes);
    while (driverBytes > cap / 4 && batchRows > FEWEST_BATCH_ROWS) {
      long smaller = new Meter(query, batchRows / 2, engineLimit).driverBytes(writerBytes);
      if (smaller > driverBytes / 8 * 7) {
        break;
      }
      batchRows /= 2;
      driverBytes = smaller;
    }
    if (driverBytes > usable(cap)) {
      throw new WeirException(
          ErrorCode.OUT_OF_MEMORY,
          "This query needs at least %s, but `%s` is %s. Raise it, or select fewer columns."
              .formatted(
                  Sizes.format(driverBytes / 9 * 10),
                  (cap < engineLimit ? Settings.QUERY_MEMORY : Settings.MEMORY).key(),
                  Sizes.format(cap)));
    }
    int drivers = Math.clamp(cap / 2 / driverBytes, 1, settings.get(Settings.THREADS));
    return new Footprint(drivers, batchRows, driverBytes);
  }

  /** Returns the same with no more drivers than fit some room, and one at least. */
  public Footprint within(long room) {
    return new Footprint(Math.clamp(room / driverBytes, 1, drivers), batchRows, driverBytes);
  }

  /**
   * Returns the same with a quarter of the drivers for each time that memory has run short, and one
   * at least.
   */
  public Footprint narrowed(int times) {
    return new Footprint(Math.max(1, drivers >> (2 * times)), batchRows, driverBytes);
  }

  private static long usable(long cap) {
    return cap / 10 * 9;
  }

  /** Returns how much more unspillable memory the query may take, to run faster. */
  public long spareBytes(long cap) {
    return Math.min(cap / 2, usable(cap) - drivers * driverBytes);
  }

  /** Adds up, for one driver, the operators that could run in one stage. */
  private static final class Meter {
    private final Query query;
    private final int batchRows;
    private final long storePage;
    private final Set<Integer> seen = new HashSet<>();
    private long hungriest;

    Meter(Query query, int batchRows, long engineLimit) {
      this.query = query;
      this.batchRows = batchRows;
      storePage = BatchStore.pageBytes(engineLimit);
    }

    long driverBytes(long writerBytes) {
      endStage(query.root(), Math.max(writerBytes, 2 * storePage));
      return hungriest;
    }

    /** Notes a stage that ends in a sink, and returns what it needs before that sink. */
    private long endStage(PlanNode input, long sinkBytes) {
      long upstream = upTo(input);
      hungriest = Math.max(hungriest, upstream + sinkBytes + vectors(input.schema()));
      return upstream;
    }

    /** Returns what the stage that gives a node's rows needs, up to and including the node. */
    private long upTo(PlanNode node) {

      long own = vectors(node.schema());
      if (!seen.add(node.id())) {
        return own + storePage;
      }
      // An adaptive choice may hold an input or stream it, so there must be room for either.
      long streamed = 0;
      long all = 0;
      for (PipelineGraph.Edge edge : PipelineGraph.edges(node)) {
        long upstream =
            edge.use() == Operation.InputUse.STREAMED
                ? upTo(edge.input())
                : endStage(edge.input(), sinkBytes(node));
        streamed = edge.use() == Operation.InputUse.HELD ? streamed : Math.max(streamed, upstream);
        all += upstream;
      }
      return switch (node.operation()) {
        case Operation.Scan scan ->
            own + query.tables().get(scan.table()).readerBytes(scan.columns());
        case Operation.Project project -> streamed + computed(project.expressions());
        case Operation.Expand expand ->
            streamed + expand.projections().stream().mapToLong(this::computed).sum();
        case Operation.Source _, Operation.Streaming _ -> streamed + own;
        case Operation.Union _, Operation.Coalesce _, Operation.RequireUnique _ -> streamed;
        case Operation.Blocking _, Operation.PartitionWise _, Operation.Exchange _ ->
            streamed + own + MemoryGrant.LEAST_BYTES;
        case Operation.Join join -> {
          long sides =
              vectors(node.inputs().getFirst().schema())
                  + vectors(node.inputs().getLast().schema());
          yield sides
              + switch (join.strategy()) {
                case COPARTITIONED -> all + MemoryGrant.LEAST_BYTES + sides;
                // A full join streams each side in turn.
                case MERGE -> Math.max(streamed, all - streamed) + MemoryGrant.LEAST_BYTES / 4;
                default -> Math.max(streamed, MemoryGrant.LEAST_BYTES + sides);
              };
        }
      };
    }

    private long sinkBytes(PlanNode node) {
      return MemoryGrant.LEAST_BYTES + (node.operation() instanceof Operation.Join ? storePage : 0);
    }

    private long computed(List<Expression> expressions) {
      return expressions.stream()
          .filter(expression -> !(expression instanceof ColumnRef))
          .mapToLong(expression -> 2 * vector(expression.type(), expression.nullable()))
          .sum();
    }

    private long vectors(StructType schema) {
      long bytes = 0;
      for (StructField field : schema.fields()) {
        bytes += vector(field.dataType(), field.nullable());
      }
      return bytes;
    }

    private long vector(DataType type, boolean nullable) {
      long values = Page.sizeFor((long) batchRows * Storage.of(type).width());
      return values + (nullable ? Page.sizeFor(batchRows) : 0);
    }
  }
}
