package dev.weir.operators.join;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Counter;
import dev.weir.operators.Fanout;
import dev.weir.operators.MemoryGrant;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.Tasks;
import dev.weir.operators.filter.RuntimeFilter;
import dev.weir.shuffle.HotKeys;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionedRows;
import dev.weir.vectors.stream.BatchSink;
import dev.weir.vectors.stream.BatchSource;
import dev.weir.vectors.stream.PartSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One run of a join. The query's thread calls, in order: {@link #buildSink} and {@link
 * #finishBuild}; perhaps {@link #shareBuild} and {@link #broadcast}; unless that gives a step or
 * the probe side is not needed, {@link #probeSink}, perhaps {@link #shareProbe}, and {@link
 * #finishProbe}; then {@link #sharedOutput}, {@link #partitionedOutput} and {@link #close}.
 */
public final class HashJoin implements BuiltSide, AutoCloseable {
  /** Pairs of rows that one driver would take longer over than holding the probe side costs. */
  private static final long LEAST_SPREAD_PAIRS = 1 << 22;

  /** A probe side with more rows than this for each driver comes in enough morsels by itself. */
  private static final long FEW_PROBE_ROWS = 1 << 18;

  /** How much the plan wants the build side broadcast. */
  public enum Wish {
    HINTED,
    EXPECTED,
    NOT_EXPECTED,
    /** The user asked for a shuffle. */
    REFUSED
  }

  private final JoinSpec spec;

  private final OperatorContext context;
  private final JoinSide build;
  private final JoinSide probe;
  private final SideSink built;
  private final RuntimeFilterBuilder filters;
  private final SharedProbes shared;
  private MemoryGrant grant;
  private @Nullable SideSink probed;
  private @Nullable SharedTable table;
  private @Nullable Broadcast broadcast;
  private @Nullable ShuffledJoin shuffled;

  public HashJoin(
      JoinSpec spec,
      boolean buildLeft,
      BroadcastRule rule,
      long estimatedRows,
      OperatorContext context) {
    this.spec = spec;

    this.context = context;
    build = new JoinSide(spec, buildLeft);
    probe = new JoinSide(spec, !buildLeft);
    filters = new RuntimeFilterBuilder(spec, probe, context);
    shared = new SharedProbes(spec, context);
    long rows = Math.min(estimatedRows, 1L << 40);
    boolean distributes =
        rule.expectsShuffle()
            && !rule.suitsOrder(BroadcastRule.size(rows, rows * build.layout.width()));
    grant = new MemoryGrant(context, distributes ? MemoryGrant.FOR_PARTITIONING : 0);
    Fanout fanout =
        Fanout.of(distributes ? wanted(rows, rows * build.layout.width()) : 1, grant.driverBytes());
    boolean watched = rule.isPlanned() && rule.failsOnOverflow();
    built = new SideSink(spec, build, fanout, watched ? rule::checkLimit : null, context);
  }

  private long wanted(long rows, long bytes) {
    if (spec.keys().isEmpty()) {
      return 1;
    }
    double tableBytes = (double) JoinTable.builtBytes(rows, bytes);
    return Math.max(
        Math.max(16, 4L * context.drivers()),
        Fanout.wanted(rows, tableBytes, MemoryGrant.FOR_TABLE, context));
  }

  public BatchSink buildSink() {
    return built;
  }

  public void finishBuild() {
    grant.close();
    built.reportHotKeys();
  }

  @Override
  public long buildRows() {
    return built.partitions().totalRows();
  }

  public long buildBytes() {
    return built.partitions().totalBytes();
  }

  public PartitionedRows probeRows() {
    return requireNonNull(probed).partitions();
  }

  @Override
  public Optional<RuntimeFilter> filter(int key) {
    return filters.of(key, build.layout, buildRows(), RuntimeFilter.Rows.of(built.partitions()));
  }

  /** Builds one table of the build side for all drivers, if the memory allows it. */
  public boolean shareBuild() {
    return share(build, built);
  }

  /** Builds one table of the probe side, once that is held, if the memory allows it. */
  public boolean shareProbe() {
    return share(probe, requireNonNull(probed));
  }

  /**
   * Returns the step that probes the build side's table, unless so few probe rows would make so
   * many pairs that they must be held and shared out.
   */
  public Optional<Broadcast> broadcast(long probeRows) {
    if (!multiplies(probeRows)) {
      broadcast = new Broadcast(spec, build.isLeft, requireNonNull(table).retain(), context);
    }
    return Optional.ofNullable(broadcast);
  }

  private static long builtBytes(SideSink side) {
    return JoinTable.builtBytes(side.partitions().totalRows(), side.partitions().totalBytes());
  }

  private boolean share(JoinSide side, SideSink rows) {
    TableBuild building =
        TableBuild.tryReserve(spec, side.isLeft, rows.partitions().all(), context).orElse(null);
    if (building == null) {
      return false;
    }
    table = building.shared;
    shared.add(table);
    TableBuild.runAll(List.of(building), context);
    context.counters().add(Counter.BROADCAST_BYTES, builtBytes(rows));
    rows.partitions().close();
    return true;
  }

  private boolean multiplies(long probeRows) {
    long repeats =
        spec.keys().isEmpty()
            ? buildRows()
            : built.hotKeys.found().stream().mapToLong(HotKeys.Key::rows).max().orElse(1);
    return context.sharesHotWork()
        && spec.visitsPairs()
        && probeRows < FEW_PROBE_ROWS * context.drivers()
        && repeats >= Math.max(256, LEAST_SPREAD_PAIRS / Math.max(1, probeRows));
  }

  /** Returns a sink that partitions the probe side as the build side's measured size requires. */
  public BatchSink probeSink() {
    // A search of ranges misses the cache far less if each task has only a few keys.
    boolean partitions = table == null || (spec.hasRanges() && !spec.keys().isEmpty());
    grant = new MemoryGrant(context, partitions ? MemoryGrant.FOR_PARTITIONING : 0);
    long room = grant.driverBytes();
    PartitionedRows rows = built.partitions();
    Fanout best = Fanout.of(partitions ? wanted(rows.totalRows(), rows.totalBytes()) : 1, room);
    Fanout present = Fanout.of(rows.count(), room);
    boolean keep =
        table == null
            && present.partitions() == rows.count()
            && 4 * rows.count() > best.partitions();
    probed = new SideSink(spec, probe, keep ? present : best, null, context);
    return probed;
  }

  /**
   * Streams the other side past a table that has been built, and else pairs the two sides'
   * partitions.
   */
  public void finishProbe() {
    SideSink others = requireNonNull(probed);
    others.reportHotKeys();
    if (table != null) {
      stream(table, (table.table.side.isLeft == build.isLeft ? others : built).partitions());
      grant.close();
      return;
    }
    int count = others.partitions().count();
    if (built.partitions().count() != count) {
      built.repartition(Fanout.of(count, grant.driverBytes()));
    }
    grant.close();
    context.counters().add(Counter.PARTITIONS, count);
    PartitionedRows left = (build.isLeft ? built : others).partitions();
    PartitionedRows right = (build.isLeft ? others : built).partitions();
    context.report(0, left.all());
    context.report(1, right.all());
    shuffled = new ShuffledJoin(spec, left, right, hotMatches(count), shared, context);
  }

  private void stream(SharedTable past, PartitionedRows rows) {
    List<Partition> all = rows.all();
    long[] costs = hotMatches(all.size());
    Arrays.setAll(costs, at -> costs[at] + all.get(at).rows());
    Tasks tasks = new Tasks(costs, context);
    for (int at = 0; at < costs.length; at++) {
      shared.probe(past, all.get(at), costs[at], tasks);
    }
  }

  /** Returns, for each partition, about how many pairs the keys that are hot on both sides make. */
  private long[] hotMatches(int partitions) {
    long[] matches = new long[partitions];
    SideSink others = requireNonNull(probed);
    if (spec.visitsPairs() && spec.keys().isEmpty()) {
      matches[0] = product(buildRows(), others.partitions().totalRows());
    } else if (spec.visitsPairs()) {
      Map<Long, Long> buildRows =
          built.hotKeys.found().stream()
              .collect(Collectors.toMap(HotKeys.Key::hash, HotKeys.Key::rows));
      for (HotKeys.Key key : others.hotKeys.found()) {
        matches[key.partition(partitions)] +=
            product(key.rows(), buildRows.getOrDefault(key.hash(), 0L));
      }
    }
    return matches;
  }

  /** Stops far short of overflowing when summed. */
  private static long product(long rows, long others) {
    return (long) Math.min(1e15, (double) rows * others);
  }

  /**
   * Returns the rest of the result but for {@link #partitionedOutput}, as sources to read in turn.
   */
  public List<Supplier<BatchSource>> sharedOutput() {
    List<Supplier<BatchSource>> sources = shared.sources();
    if (shuffled != null && shuffled.hasBlocks()) {
      sources.add(shuffled::blocks);
    }
    if (probed != null && probed.hasNullKeyRows()) {
      sources.add(probed::nullKeyOutput);
    }
    if (built.hasNullKeyRows()) {
      sources.add(built::nullKeyOutput);
    }
    return sources;
  }

  /**
   * Returns the part of a shuffled join's result in which a partition has all the rows of its keys.
   */
  public Optional<PartSource> partitionedOutput() {
    return Optional.ofNullable(shuffled).map(ShuffledJoin::ordinary);
  }

  @Override
  public void close() {
    built.close();
    if (probed != null) {
      probed.close();
    }
    if (shuffled != null) {
      shuffled.close();
    }
    if (broadcast != null) {
      broadcast.close();
    }
    shared.close();
    filters.close();
  }
}
