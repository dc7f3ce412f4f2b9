package dev.weir.operators.join;

import dev.weir.core.Counter;
import dev.weir.expressions.relation.SortKey;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.TaskReader;
import dev.weir.operators.join.index.RangeColumn;
import dev.weir.operators.sort.Range;
import dev.weir.operators.sort.SortWords;
import dev.weir.operators.sort.Splitter;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionReader;
import dev.weir.shuffle.PartitionedRows;
import dev.weir.shuffle.RowPartitioner;
import dev.weir.vectors.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * One side of a range join that is too large for a table, cut by the values that its inequalities
 * compare into zones that each fit one. A zone is joined only to those of the other side whose
 * {@link Extent} it reaches, which for short intervals are a few.
 */
final class Zones implements AutoCloseable {
  record Zone(Partition rows, Extent extent) {}

  /**
   * A zone to make a table of, and those of the other side to stream past it.
   *
   * @param givesPairs false if it is joined only to find which of its own rows have a match
   */
  record Pass(Partition table, boolean isLeft, List<Zone> others, boolean givesPairs) {}

  private final JoinSpec spec;
  private final JoinSide side;
  private final Partition whole;
  private final OperatorContext context;
  private final List<Zone> zones = new ArrayList<>();
  private final List<PartitionedRows> stores = new ArrayList<>();

  Zones(JoinSpec spec, boolean isLeft, Partition whole, OperatorContext context) {
    this.spec = spec;
    this.whole = whole;
    this.context = context;
    side = new JoinSide(spec, isLeft);
  }

  /**
   * Returns the work of joining two sides that have been cut. A pass gives only its own table's
   * rows without a partner, so a full join takes each side's zones in turn.
   */
  static List<Pass> passes(Zones left, Zones right) {
    boolean leftFirst =
        left.spec.onlyProbes(true) == left.spec.onlyProbes(false)
            ? left.whole.rows() < right.whole.rows()
            : !left.spec.onlyProbes(true);
    Zones first = leftFirst ? left : right;
    Zones second = leftFirst ? right : left;
    List<Pass> passes = new ArrayList<>(first.against(second, left.spec.givesPairs()));
    if (second.side.alone != LoneRows.NONE) {
      passes.addAll(second.against(first, false));
    }
    return passes;
  }

  private List<Pass> against(Zones other, boolean givesPairs) {
    return zones.stream()
        .map(zone -> new Pass(zone.rows(), side.isLeft, other.zones, givesPairs))
        .toList();
  }

  /**
   * Returns the cutting, which frees the whole, as work to call until it returns false. Each call
   * does about one batch.
   */
  BooleanSupplier cutting(long driverBytes, Workspace workspace) {
    Cutter cutter = new Cutter(driverBytes, workspace);
    cutter.start(0);
    return cutter::next;
  }

  private final class Cutter extends TaskReader {
    private final long driverBytes;
    private final Workspace workspace;
    private final PartitionReader reader;
    private final Splitter splitter;

    Cutter(long driverBytes, Workspace workspace) {
      this.driverBytes = driverBytes;
      this.workspace = workspace;
      reader = new PartitionReader(workspace);
      List<SortKey> order = new ArrayList<>();
      for (RangeColumn operand : side.heldRanges) {
        if (operand.mayBeUnbounded()) {
          order.add(new SortKey(operand.unbounded(), true, false));
        }
        order.add(operand.order());
      }
      splitter = new Splitter(new SortWords(side.layout, order), driverBytes, driverBytes, context);
    }

    @Override
    protected void begin(int number) {
      cut(new Range(whole, false));
      then(reader::close);
    }

    private void cut(Range range) {
      Partition rows = range.rows();
      long tables =
          Math.max(
              Math.ceilDiv(spec.peakBytes(rows.rows(), rows.bytes()), driverBytes),
              Math.ceilDiv(rows.rows(), context.tableRows()));
      if (tables <= 1 || rows.rows() <= 1 || range.isUniform()) {
        rows.slices(tables).forEach(slice -> then(() -> measure(slice)));
        return;
      }
      context.counters().add(Counter.SPLITS, 1);
      // A sample gives uneven ranges, so they are meant to be half full.
      Splitter.Plan plan = splitter.plan(rows, 2 * tables, workspace);
      stores.add(plan.rows());
      RowPartitioner partitioner = plan.partitioner(workspace);
      forEach(reader.drain(rows), () -> partitioner.add(reader.rows(), reader.count()));
      then(() -> {
        partitioner.finish();
        plan.finish().forEach(finer -> then(() -> cut(finer)));
      });
    }

    private void measure(Partition rows) {
      Extent extent = new Extent(side);
      zones.add(new Zone(rows, extent));
      forEach(reader.scan(rows), () -> extent.add(reader.rows(), reader.count(), 0));
    }
  }

  @Override
  public void close() {
    stores.forEach(PartitionedRows::close);
  }
}
