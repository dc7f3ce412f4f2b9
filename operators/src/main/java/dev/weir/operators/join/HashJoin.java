package dev.weir.operators.join;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Counter;
import dev.weir.core.Settings;
import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Quota;
import dev.weir.operators.Allowance;
import dev.weir.operators.Fanout;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.StreamingOperator;
import dev.weir.shuffle.PartitionedRows;
import dev.weir.vectors.BatchSink;
import dev.weir.vectors.BatchSource;
import dev.weir.vectors.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a join. The query's thread calls, in order: {@link #buildSink} and {@link
 * #finishBuild}; {@link #tryBroadcast} or, if that gives nothing, {@link #probeSink} and {@link
 * #finishProbe}; then {@link #remainingOutput}, and {@link #close}.
 */
public final class HashJoin implements AutoCloseable {
  /** How much the plan wants the build side broadcast. */
  public enum Wish {
    HINTED,
    EXPECTED,
    NOT_EXPECTED
  }

  private final JoinSpec spec;
  private final Wish wish;
  private final OperatorContext context;
  private final JoinSide build;
  private final JoinSide probe;
  private final SideSink built;
  private final Quota tableQuota;
  private final Workspace filters;
  private Allowance allowance;
  private @Nullable SideSink probed;
  private final List<Broadcast> opened = new ArrayList<>();
  private @Nullable Broadcast broadcast;
  private String reason = "";

  public HashJoin(
      JoinSpec spec, boolean buildLeft, Wish wish, long estimatedRows, OperatorContext context) {
    this.spec = spec;
    this.wish = wish;
    this.context = context;
    build = new JoinSide(spec, buildLeft);
    probe = new JoinSide(spec, !buildLeft);
    tableQuota = context.quota().child(Long.MAX_VALUE);
    filters = context.newWorkspace();
    boolean shuffled = wish == Wish.NOT_EXPECTED;
    allowance = new Allowance(context, shuffled ? Allowance.FOR_DEALING : 0);
    long rows = Math.min(estimatedRows, 1L << 40);
    Fanout fanout =
        Fanout.of(shuffled ? wanted(rows, rows * build.layout.width()) : 1, allowance.laneBytes());
    boolean watched = isPlannedBroadcast() && failsOnOverflow();
    built = new SideSink(spec, build, fanout, watched ? this::checkLimit : null, context);
  }

  private long wanted(long rows, long bytes) {
    if (spec.keys().isEmpty()) {
      return 1;
    }
    double tableBytes = (double) JoinTable.builtBytes(rows, bytes);
    return Math.max(
        8L * context.lanes(), Fanout.wanted(rows, tableBytes, Allowance.FOR_TABLE, context));
  }

  /** Returns whether only the limit, and not the measured size, can stop the broadcast. */
  public boolean isPlannedBroadcast() {
    return wish == Wish.HINTED
        || (wish == Wish.EXPECTED && !context.settings().get(Settings.ADAPTIVE));
  }

  private boolean failsOnOverflow() {
    return context.settings().get(Settings.BROADCAST_OVERFLOW).equals("fail");
  }

  private void checkLimit(long rows, long bytes) {
    long limit = context.settings().get(Settings.BROADCAST_LIMIT);
    long size = JoinTable.builtBytes(rows, bytes);
    if (size > limit) {
      throw new WeirException(
          ErrorCode.BROADCAST_LIMIT,
          ("The broadcast side of %s reached %s in %,d rows, past `broadcast.limit` of %s. Raise the"
                  + " limit, or set `broadcast.overflow` to shuffle.")
              .formatted(context.name(), Sizes.format(size), rows, Sizes.format(limit)));
    }
  }

  public BatchSink buildSink() {
    return built;
  }

  public void finishBuild() {
    allowance.close();
  }

  public long buildRows() {
    return built.partitions().totalRows();
  }

  /** Returns a filter of one of the keys, if the join drops the probe rows that it would. */
  public Optional<KeyFilter> filter(int key) {
    boolean applies =
        !probe.alone.keepsUnmatched()
            && !spec.keys().get(key).nullsMatch()
            && !build.layout.schema().field(key).dataType().kind().isFloating();
    long bytes = KeyFilter.mostBytes(buildRows());
    return applies
            && bytes <= Math.min(Allowance.FOR_TABLE, context.budget().cap() / 16)
            && tableQuota.tryTake(bytes)
        ? Optional.of(new KeyFilter(built.partitions(), key, context, filters))
        : Optional.empty();
  }

  /** Builds one table for all lanes, if the build side's measured size and the memory allow it. */
  public Optional<StreamingOperator> tryBroadcast() {
    Settings settings = context.settings();
    long rows = built.partitions().totalRows();
    long bytes = built.partitions().totalBytes();
    long size = JoinTable.builtBytes(rows, bytes);
    long threshold = settings.get(Settings.BROADCAST_THRESHOLD);
    String measured = "the build side is " + Sizes.format(size);
    // With no keys there is one partition, so only a broadcast can keep every lane busy.
    boolean small = size <= threshold || (spec.keys().isEmpty() && threshold >= 0);
    if (!isPlannedBroadcast() && !(small && settings.get(Settings.ADAPTIVE))) {
      reason = wish == Wish.EXPECTED ? measured + ", past broadcast.threshold" : "";
    } else if (size > settings.get(Settings.BROADCAST_LIMIT)) {
      if (wish != Wish.NOT_EXPECTED && failsOnOverflow()) {
        checkLimit(rows, bytes);
      }
      reason = measured + ", past broadcast.limit";
    } else if (rows > context.tableRows()
        || !tableQuota.tryTake(JoinTable.peakBytes(rows, bytes))) {
      reason = measured + ", more than memory can spare";
    } else {
      reason = wish == Wish.NOT_EXPECTED ? measured + ", within broadcast.threshold" : "";
      context.counters().add(Counter.BROADCAST_BYTES, size);
      broadcast = new Broadcast(spec, build, probe, built.partitions().all(), context);
      built.partitions().close();
      opened.add(broadcast);
    }
    return Optional.ofNullable(broadcast);
  }

  /** Returns why the join did not run as planned, or nothing if it did. */
  public String reason() {
    return reason;
  }

  /** Partitions the build side as its measured size requires, and the probe side alike. */
  public BatchSink probeSink() {
    allowance = new Allowance(context, Allowance.FOR_DEALING);
    long room = allowance.laneBytes();
    PartitionedRows rows = built.partitions();
    Fanout best = Fanout.of(wanted(rows.totalRows(), rows.totalBytes()), room);
    Fanout present = Fanout.of(rows.count(), room);
    boolean keep = present.partitions() == rows.count() && 4 * rows.count() > best.partitions();
    if (!keep) {
      built.redeal(best);
    }
    probed = new SideSink(spec, probe, keep ? present : best, null, context);
    context.counters().add(Counter.PARTITIONS, probed.partitions().count());
    return probed;
  }

  public void finishProbe() {
    allowance.close();
  }

  /** Returns what is left of the result, as sources to open and read one after another. */
  public List<Supplier<BatchSource>> remainingOutput() {
    List<Supplier<BatchSource>> sources = new ArrayList<>();
    SideSink partitioned = probed;
    if (partitioned != null) {
      PartitionedRows left = (build.isLeft ? built : partitioned).partitions();
      PartitionedRows right = (build.isLeft ? partitioned : built).partitions();
      sources.addAll(new ShuffledJoin(spec, left, right, tableQuota, context).sources(opened));
      if (partitioned.hasNullKeyRows()) {
        sources.add(partitioned::nullKeyOutput);
      }
    } else if (requireNonNull(broadcast).hasTableOutput()) {
      sources.add(broadcast::tableOutput);
    }
    if (built.hasNullKeyRows()) {
      sources.add(built::nullKeyOutput);
    }
    return sources;
  }

  @Override
  public void close() {
    built.close();
    if (probed != null) {
      probed.close();
    }
    opened.forEach(Broadcast::close);
    filters.reservation().close();
    tableQuota.close();
  }
}
