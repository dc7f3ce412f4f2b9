package dev.weir.operators.join;

import dev.weir.core.Counter;
import dev.weir.operators.Fanout;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.TaskReader;
import dev.weir.shuffle.HashPartitioner;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionReader;
import dev.weir.shuffle.PartitionedRows;
import dev.weir.shuffle.RowPartitioner;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.PartReader;
import java.util.List;

/**
 * One driver's join of pairs of partitions. The smaller of a pair becomes the table, so a key that
 * is hot on one side only is streamed. If neither fits, both are split by a fresh hash. When
 * splitting stops helping, a key is too large on both sides, and tables are made of one part after
 * another. If the join has inequalities, those parts are {@link Zones}.
 */
abstract class PartitionJoiner extends TaskReader {
  private final JoinSpec spec;
  private final long driverBytes;
  private final OperatorContext context;
  private final Workspace workspace;

  private final Role leftAsTable;
  private final Role rightAsTable;
  private final PartitionReader loader;
  private final PartitionReader streamer;

  /** Whether the loader stands at rows that the last table had no room for. */
  private boolean loaderHasRows;

  private int loadedOfBatch;

  /** What is needed to join with one side as the table. */
  private record Role(JoinTable table, Prober prober, JoinSide streamed) {}

  PartitionJoiner(JoinSpec spec, long driverBytes, OperatorContext context, Workspace workspace) {
    this.spec = spec;
    this.driverBytes = driverBytes;
    this.context = context;
    this.workspace = workspace;

    loader = new PartitionReader(workspace);
    streamer = new PartitionReader(workspace);
    JoinSide leftSide = new JoinSide(spec, true);
    JoinSide rightSide = new JoinSide(spec, false);
    leftAsTable = role(spec, leftSide, rightSide, context, workspace);
    rightAsTable = role(spec, rightSide, leftSide, context, workspace);
  }

  private static Role role(
      JoinSpec spec,
      JoinSide side,
      JoinSide streamed,
      OperatorContext context,
      Workspace workspace) {
    JoinTable table = new JoinTable(side, context.seed(), workspace);
    Prober prober = new Prober(spec, streamed, table, context, workspace);
    return new Role(table, prober, streamed);
  }

  /** Schedules the join of a pair, and frees it. */
  final void join(Partition left, Partition right) {
    join(left, right, 1, Long.MAX_VALUE);
  }

  /**
   * Schedules the join of rows that {@link #fits fit} a table to what is left of a reader's part.
   */
  final void join(Partition table, boolean tableIsLeft, PartReader streamed) {
    Role role = tableIsLeft ? leftAsTable : rightAsTable;
    Prober prober = role.prober();
    pass(
        role,
        table,
        spec.givesPairs(),
        true,
        () -> {
          prober.forgetKeys();
          repeat(() -> {
            if (!prober.hasNext()) {
              if (!streamed.next()) {
                return false;
              }
              if (streamed.batch().size() == 0) {
                return true;
              }
              prober.start(streamed.batch());
            }
            emit(prober.next());
            return true;
          });
        });
  }

  /**
   * Schedules the join of a slice of one side to all of the other side, and frees neither. Of the
   * rows that are in the result without a partner, it gives only the slice's.
   */
  final void joinBlock(Partition slice, boolean isLeft, Partition other, boolean givesPairs) {
    pass(isLeft ? leftAsTable : rightAsTable, slice, other, givesPairs, false);
  }

  /** Schedules the join of a zone to those that it reaches, and frees none of them. */
  final void joinZone(Zones.Pass zone) {
    Role role = zone.isLeft() ? leftAsTable : rightAsTable;
    pass(
        role,
        zone.table(),
        zone.givesPairs(),
        false,
        () -> streamReached(role, zone.others(), role.table().extent(false), zone.givesPairs()));
  }

  /** Without pairs to give, only the rows that have no match yet need reach any further. */
  private void streamReached(Role role, List<Zones.Zone> zones, Extent reach, boolean givesPairs) {
    for (int at = 0; at < zones.size(); at++) {
      if (reach.mayMatch(zones.get(at).extent())) {
        List<Zones.Zone> rest = zones.subList(at + 1, zones.size());
        stream(role, zones.get(at).rows(), false);
        then(() ->
            streamReached(role, rest, givesPairs ? reach : role.table().extent(true), givesPairs));
        return;
      }
    }
  }

  final boolean fits(long rows, long bytes) {
    return rows <= 1 || (rows <= context.tableRows() && spec.peakBytes(rows, bytes) <= driverBytes);
  }

  /** Joins a pair whose smaller side had {@code rowsBefore} rows before it was last split. */
  private void join(Partition left, Partition right, int level, long rowsBefore) {
    boolean leftIsTable = new Pair(left, right, 0).leftIsSmaller();
    Partition smaller = leftIsTable ? left : right;
    Partition larger = leftIsTable ? right : left;
    Role role = leftIsTable ? leftAsTable : rightAsTable;
    if (smaller.rows() == 0 && !role.streamed().alone.keepsUnmatched()) {
      return;
    }
    if (fits(smaller.rows(), smaller.bytes())) {
      pass(role, smaller, larger, spec.givesPairs(), true);
    } else if (!spec.keys().isEmpty() && smaller.rows() < rowsBefore - rowsBefore / 8) {
      split(left, right, smaller, level + 1);
    } else if (spec.hasRanges()) {
      joinByZones(left, right);
    } else if (spec.givesPairs()) {
      pass(role, smaller, larger, true, false);
      if (role.streamed().alone != LoneRows.NONE) {
        then(() -> pass(leftIsTable ? rightAsTable : leftAsTable, larger, smaller, false, false));
      }
    } else if (spec.residual() == null) {
      joinToDistinctKeys(left, right);
    } else {
      pass(leftAsTable, left, right, false, false);
    }
  }

  private void split(Partition left, Partition right, Partition smaller, int level) {
    leftAsTable.table().close();
    rightAsTable.table().close();
    context.counters().add(Counter.SPLITS, 1);
    long wanted =
        Fanout.wanted(
            smaller.rows(),
            (double) spec.peakBytes(smaller.rows(), smaller.bytes()),
            driverBytes,
            context);
    Fanout fanout = Fanout.of(Math.max(4, wanted), driverBytes);
    PartitionedRows lefts = distribute(left, fanout, level);
    PartitionedRows rights = distribute(right, fanout, level);
    for (int number = 0; number < fanout.partitions(); number++) {
      int part = number;
      then(() -> join(lefts.partition(part), rights.partition(part), level, smaller.rows()));
    }
    then(lefts::close);
    then(rights::close);
  }

  private void joinByZones(Partition left, Partition right) {
    leftAsTable.table().close();
    rightAsTable.table().close();
    Zones lefts = new Zones(spec, true, left, context);
    Zones rights = new Zones(spec, false, right, context);
    repeat(lefts.cutting(driverBytes, workspace)::getAsBoolean);
    repeat(rights.cutting(driverBytes, workspace)::getAsBoolean);
    then(() -> Zones.passes(lefts, rights).forEach(zone -> then(() -> joinZone(zone))));
    then(lefts::close);
    then(rights::close);
  }

  private PartitionedRows distribute(Partition from, Fanout fanout, int level) {
    PartitionedRows to = context.partitions(from.layout(), fanout.partitions());
    RowPartitioner partitioner =
        new HashPartitioner(to, context.seed().derive(level), fanout.pageBytes(), workspace);
    then(() -> streamer.drain(from));
    forEach(streamer, () -> partitioner.add(streamer.rows(), streamer.count()));
    then(partitioner::finish);
    return to;
  }

  /** When only the right side's keys matter, dropping its repeats keeps the work linear. */
  private void joinToDistinctKeys(Partition left, Partition right) {
    leftAsTable.table().close();
    rightAsTable.table().close();
    PartitionedRows distinct = context.partitions(right.layout(), 1);
    RowPartitioner keys = new DistinctKeys(distinct, driverBytes, context, workspace);
    forEach(streamer.drain(right), () -> keys.add(streamer.rows(), streamer.count()));
    then(keys::finish);
    then(() -> pass(leftAsTable, left, distinct.partition(0), false, false));
    then(distinct::close);
  }

  /**
   * Streams one partition past tables of the other: past one table of all of it if {@code whole},
   * which is then the last reading of both, and otherwise past as many as it takes.
   */
  private void pass(
      Role role, Partition table, Partition streamed, boolean givesPairs, boolean whole) {
    pass(role, table, givesPairs, whole, () -> stream(role, streamed, whole));
  }

  private void pass(
      Role role, Partition table, boolean givesPairs, boolean whole, Runnable stream) {
    (role.streamed().isLeft ? leftAsTable : rightAsTable).table().close();
    role.prober().give(givesPairs, whole);
    long mostRows = table.rows();
    while (!fits(mostRows, mostRows * table.layout().width()) && !whole) {
      mostRows -= Math.ceilDiv(mostRows, 4);
    }
    int capacity = (int) mostRows;
    loaderHasRows = (whole ? loader.drain(table) : loader.scan(table)).next();
    loadedOfBatch = 0;
    round(role, capacity, stream, whole);
  }

  private void round(Role role, int capacity, Runnable stream, boolean whole) {
    role.table().start(capacity);
    repeat(() -> load(role.table(), capacity, whole));
    then(stream);
    if (role.table().side.alone != LoneRows.NONE) {
      Part alone = (start, count) -> emit(role.prober().tableAlone(start + 1, count));
      then(() -> inSteps(role.table().size(), workspace.batchRows(), alone));
    }
    then(() -> {
      if (loaderHasRows) {
        round(role, capacity, stream, whole);
      }
    });
  }

  private boolean load(JoinTable table, int capacity, boolean whole) {
    boolean room = whole || table.size() == 0 || table.keys.rows().heap().bytes() < driverBytes / 4;
    if (!loaderHasRows || !room || table.size() == capacity) {
      table.seal();
      return false;
    }
    int count = Math.min(loader.count() - loadedOfBatch, capacity - table.size());
    table.add(loader.rows() + (long) loadedOfBatch * table.side.layout.width(), count);
    loadedOfBatch += count;
    if (loadedOfBatch == loader.count()) {
      loaderHasRows = loader.next();
      loadedOfBatch = 0;
    }
    return true;
  }

  private void stream(Role role, Partition streamed, boolean last) {
    PartitionReader rows = last ? streamer.drain(streamed) : streamer.scan(streamed);
    Prober prober = role.prober();
    repeat(() -> {
      boolean more = prober.fillFrom(rows);
      emit(prober.next());
      return more;
    });
  }
}
