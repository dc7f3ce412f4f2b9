package dev.weir.operators.join;

import dev.weir.core.Counter;
import dev.weir.operators.BatchSources;
import dev.weir.operators.Fanout;
import dev.weir.operators.MemoryGrant;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.TaskReader;
import dev.weir.operators.Tasks;
import dev.weir.shuffle.HashPartitioner;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionedRows;
import dev.weir.shuffle.RowPartitioner;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.BatchSource;
import dev.weir.vectors.stream.PartSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * The join of two partitioned sides. Each pair of partitions is one driver's work, except a hot
 * pair: its smaller side becomes a table that all drivers probe with slices of the larger. If that
 * side is too large for a table, all drivers first split the pair, or drop the side's repeated
 * keys. A key that is too large on both sides is joined by block nested loops, and drivers share
 * the blocks; if the join has inequalities, those are {@link Zones}.
 */
final class ShuffledJoin implements AutoCloseable {
  /** Every block reads the whole of the other side, so a pair is cut into few. */
  private static final int MOST_BLOCKS_PER_DRIVER = 4;

  /** The join of a part of one side of a pair to the other side. */
  private record Block(Consumer<PartitionJoiner> work, long cost) {}

  private final JoinSpec spec;
  private final SharedProbes shared;
  private final OperatorContext context;
  private final Tasks tasks;
  private final List<Pair> ordinary = new ArrayList<>();
  private final List<TableBuild> builds = new ArrayList<>();
  private final List<Block> blocks = new ArrayList<>();

  /** For each pair that is joined by zones, its left side and then its right. */
  private final List<Zones> zoned = new ArrayList<>();

  private final List<PartitionedRows> finer = new ArrayList<>();

  /**
   * Plans the join, and adds the hot pairs to the shared work.
   *
   * @param matches for each partition, about how many pairs of rows its hot keys make
   */
  ShuffledJoin(
      JoinSpec spec,
      PartitionedRows left,
      PartitionedRows right,
      long[] matches,
      SharedProbes shared,
      OperatorContext context) {
    this.spec = spec;
    this.shared = shared;
    this.context = context;
    List<Pair> pairs =
        IntStream.range(0, left.count())
            .mapToObj(at -> new Pair(left.partition(at), right.partition(at), matches[at]))
            .toList();
    tasks = new Tasks(pairs.stream().mapToLong(Pair::cost).toArray(), context);
    pairs.forEach(
        pair -> place(pair, 1, Long.MAX_VALUE, !spec.visitsPairs() && !spec.keys().isEmpty()));
    cutIntoZones();
    TableBuild.runAll(builds, context);
  }

  /**
   * Places a pair whose smaller side had {@code rowsBefore} rows before it was last split.
   *
   * @param mayDropRepeats whether only the right side's keys matter, and it still has its repeats
   */
  private void place(Pair pair, int level, long rowsBefore, boolean mayDropRepeats) {
    boolean standsOut = pair.cost() > tasks.middleRows() / 2 * 3 || spec.keys().isEmpty();
    if (!standsOut || tasks.cuts(pair.cost()) == 1) {
      ordinary.add(pair);
      return;
    }
    long smallerRows = pair.smaller().rows();
    boolean splittingHelps = !spec.keys().isEmpty() && smallerRows < rowsBefore - rowsBefore / 8;
    if (mayDropRepeats && (smallerRows > tasks.middleRows() * 2 || !splittingHelps)) {
      context.counters().add(Counter.HOT_PARTITIONS, 1);
      place(withDistinctKeys(pair), level + 1, rowsBefore, false);
      return;
    }
    TableBuild build =
        TableBuild.tryReserve(spec, pair.leftIsSmaller(), List.of(pair.smaller()), context)
            .orElse(null);
    if (build != null) {
      context.counters().add(Counter.HOT_PARTITIONS, 1);
      builds.add(build);
      shared.add(build.shared);
      shared.probe(build.shared, pair.larger(), pair.cost(), tasks);
    } else if (splittingHelps) {
      split(pair, level + 1).forEach(part -> place(part, level + 1, smallerRows, mayDropRepeats));
    } else {
      context.counters().add(Counter.HOT_PARTITIONS, 1);
      if (spec.hasRanges()) {
        zoned.add(new Zones(spec, true, pair.left(), context));
        zoned.add(new Zones(spec, false, pair.right(), context));
      } else {
        cutIntoBlocks(pair);
      }
    }
  }

  private void cutIntoZones() {
    if (zoned.isEmpty()) {
      return;
    }
    try (MemoryGrant grant = new MemoryGrant(context, MemoryGrant.FOR_TABLE)) {
      long driverBytes = grant.driverBytes();
      BatchSources.inParallel(
          zoned.size(),
          workspace ->
              new TaskReader() {
                @Override
                protected void begin(int number) {
                  repeat(zoned.get(number).cutting(driverBytes, workspace)::getAsBoolean);
                }
              },
          context);
    }
    for (int at = 0; at < zoned.size(); at += 2) {
      for (Zones.Pass zone : Zones.passes(zoned.get(at), zoned.get(at + 1))) {
        blocks.add(new Block(joiner -> joiner.joinZone(zone), zone.table().rows()));
      }
    }
  }

  /**
   * A block knows which of its own rows have a match, but not which of the other side's. So if the
   * join gives rows of both sides without a partner, both are cut.
   */
  private void cutIntoBlocks(Pair pair) {
    boolean leftFirst =
        spec.onlyProbes(true) == spec.onlyProbes(false)
            ? !pair.leftIsSmaller()
            : !spec.onlyProbes(true);
    long cuts =
        Math.min(tasks.cuts(pair.cost()), (long) MOST_BLOCKS_PER_DRIVER * context.drivers());
    addBlocks(pair, leftFirst, spec.givesPairs(), cuts);
    if (!spec.onlyProbes(!leftFirst)) {
      // Without a residual this pass visits no pairs, so more blocks would only read more.
      addBlocks(pair, !leftFirst, false, spec.residual() == null ? context.drivers() : cuts);
    }
  }

  private void addBlocks(Pair pair, boolean isLeft, boolean givesPairs, long cuts) {
    List<Partition> slices = (isLeft ? pair.left() : pair.right()).slices(cuts);
    for (Partition slice : slices) {
      blocks.add(
          new Block(
              joiner ->
                  joiner.joinBlock(slice, isLeft, isLeft ? pair.right() : pair.left(), givesPairs),
              pair.cost() / slices.size()));
    }
  }

  private Pair withDistinctKeys(Pair pair) {
    PartitionedRows keys =
        distribute(
            pair.right(),
            1,
            (target, driver) -> new DistinctKeys(target, MemoryGrant.LEAST_BYTES, context, driver));
    return new Pair(pair.left(), keys.partition(0), 0);
  }

  private List<Pair> split(Pair pair, int level) {
    context.counters().add(Counter.SPLITS, 1);
    Fanout fanout = Fanout.of(16, MemoryGrant.LEAST_BYTES);
    // Drivers go on splitting with the seeds that count up, so these count down.
    BiFunction<PartitionedRows, Workspace, RowPartitioner> partitioners =
        (target, driver) ->
            new HashPartitioner(target, context.seed().derive(-level), fanout.pageBytes(), driver);
    PartitionedRows left = distribute(pair.left(), fanout.partitions(), partitioners);
    PartitionedRows right = distribute(pair.right(), fanout.partitions(), partitioners);
    // The hot keys' matches are wherever both sides are large.
    double[] products = new double[left.count()];
    Arrays.setAll(products, at -> (double) left.partition(at).rows() * right.partition(at).rows());
    double matchesPerProduct = pair.matches() / Math.max(1, Arrays.stream(products).sum());
    return IntStream.range(0, left.count())
        .mapToObj(at ->
            new Pair(
                left.partition(at), right.partition(at), (long) (matchesPerProduct * products[at])))
        .toList();
  }

  private PartitionedRows distribute(
      Partition rows,
      int count,
      BiFunction<PartitionedRows, Workspace, RowPartitioner> partitioners) {
    PartitionedRows target = context.partitions(rows.layout(), count);
    finer.add(target);
    BatchSources.repartition(List.of(rows), driver -> partitioners.apply(target, driver), context);
    return target;
  }

  /** Returns the result for the pairs that are not shared. Each has all the rows of its keys. */
  PartSource ordinary() {
    return source(ordinary, Pair::cost, (joiner, pair) -> joiner.join(pair.left(), pair.right()));
  }

  boolean hasBlocks() {
    return !blocks.isEmpty();
  }

  /** Returns the result for the keys that are too large on both sides. */
  BatchSource blocks() {
    return Tasks.each(
        source(blocks, Block::cost, (joiner, block) -> block.work().accept(joiner)), context);
  }

  private <T> PartSource source(
      List<T> parts, ToLongFunction<T> cost, BiConsumer<PartitionJoiner, T> schedule) {
    MemoryGrant grant = new MemoryGrant(context, MemoryGrant.FOR_TABLE);
    return PartSource.of(
        parts.stream().mapToLong(cost).toArray(),
        workspace ->
            new PartitionJoiner(spec, grant.driverBytes(), context, workspace) {
              @Override
              protected void begin(int number) {
                schedule.accept(this, parts.get(number));
              }
            },
        grant::close);
  }

  @Override
  public void close() {
    finer.forEach(PartitionedRows::close);
    zoned.forEach(Zones::close);
  }
}
