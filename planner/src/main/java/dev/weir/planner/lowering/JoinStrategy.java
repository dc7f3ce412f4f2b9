package dev.weir.planner.lowering;

import dev.weir.core.Sizes;
import dev.weir.expressions.relation.JoinHint;
import dev.weir.expressions.relation.JoinKey;
import dev.weir.expressions.relation.JoinType;
import dev.weir.expressions.relation.SortKey;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.physical.Operation.Join.Strategy;
import dev.weir.planner.physical.Partitioning;
import dev.weir.vectors.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one join is to run.
 *
 * @param left the input, with any sort or exchange that the strategy needs
 * @param keys in the order that the strategy needs
 * @param partitioning over the left columns followed by the right
 * @param order likewise
 */
record JoinStrategy(
    Strategy strategy,
    boolean buildLeft,
    Lowered left,
    Lowered right,
    List<JoinKey> keys,
    Partitioning partitioning,
    List<SortKey> order,
    List<String> notes,
    String reason) {
  /** Chooses from the hints, then from how the inputs already lie, and then from their sizes. */
  static final class Chooser {

    private static final int TABLE_BYTES_PER_ROW = 16;

    private final JoinType type;
    private final boolean hasRanges;
    private final Nodes nodes;
    private final List<String> notes = new ArrayList<>();
    private Lowered left;
    private Lowered right;
    private List<JoinKey> keys;
    private String reason = "";

    Chooser(
        JoinType type,
        Lowered left,
        Lowered right,
        List<JoinKey> keys,
        boolean hasRanges,
        Nodes nodes) {
      this.hasRanges = hasRanges;
      this.type = type;
      this.left = left;
      this.right = right;
      this.keys = keys;
      this.nodes = nodes;
    }

    JoinStrategy choose(long broadcastThreshold) {
      boolean leftIsSmaller = builtBytes(left) < builtBytes(right);
      JoinHint hint = hint();
      boolean buildLeft =
          (hint == null || has(left, hint) == has(right, hint)) ? leftIsSmaller : has(left, hint);
      reason = hint == null ? "" : "by the hint " + hint;
      if (hint == JoinHint.BROADCAST) {
        return broadcast(Strategy.BROADCAST_HINTED, buildLeft);
      }
      if (hint == JoinHint.MERGE) {
        return merge(leftIsSmaller);
      }
      boolean small =
          hint == null && (keys.isEmpty() || builtBytes(side(buildLeft)) <= broadcastThreshold);
      List<JoinKey> hashed = hashedKeys(!buildLeft);
      int partitions = side(!buildLeft).node().partitioning().partitions();
      int others = side(buildLeft).node().partitioning().partitions();
      if (!hashed.isEmpty()
          && hashed.equals(hashedKeys(buildLeft))
          && (partitions == 0
              || others == 0
              || Math.max(partitions, others) % Math.min(partitions, others) == 0)) {
        reason = "in place because both sides are partitioned by the keys";
        return copartitioned(buildLeft, hashed, Math.min(partitions, others));
      }
      if (hint == null) {
        reason =
            keys.isEmpty()
                ? (hasRanges ? "as a search of ranges" : "as a loop")
                    + " because there are no equal keys"
                : sizeReason(buildLeft, small, broadcastThreshold);
      }
      if (small) {
        return broadcast(Strategy.BROADCAST, buildLeft);
      }
      // A merge would test every pair of a key's rows.
      if (hint == null && type != JoinType.FULL_OUTER && !hasRanges && areSortedAlike()) {
        reason = "as a merge because both sides are sorted by the keys";
        return merge(leftIsSmaller);
      }
      if (!hashed.isEmpty()) {
        reason += ", and the other side is partitioned by the keys already";
        Lowered partitioned = nodes.hashed(side(buildLeft), columns(hashed, buildLeft), partitions);
        left = buildLeft ? partitioned : left;
        right = buildLeft ? right : partitioned;
        return copartitioned(buildLeft, hashed, partitions);
      }
      return done(
          hint == null ? Strategy.SHUFFLE : Strategy.SHUFFLE_HINTED,
          buildLeft,
          byKeys(Partitioning.Kind.GROUPED, keys, 0),
          List.of());
    }

    private String sizeReason(boolean buildLeft, boolean small, long threshold) {
      if (threshold < 0) {
        return "as a shuffle because broadcast.threshold is off";
      }
      return "as a "
          + (small ? "broadcast" : "shuffle")
          + " because the smaller side, the "
          + (buildLeft ? "left" : "right")
          + ", looks like "
          + Sizes.format((long) builtBytes(side(buildLeft)))
          + (small ? ", within" : ", over")
          + " broadcast.threshold of "
          + Sizes.format(threshold);
    }

    JoinStrategy indexed(boolean isLeft, boolean hashed) {
      reason =
          hashed
              ? "as a broadcast because its hash table is ready"
              : "as lookups in an index because the other side has few rows";
      if (!side(!isLeft).hints().isEmpty()) {
        notes.add(
            "Hint %s was not followed: the other side's %s is ready."
                .formatted(
                    side(!isLeft).hints().getFirst().hint(), hashed ? "hash table" : "index"));
      }
      return broadcast(Strategy.INDEXED, isLeft);
    }

    private Lowered side(boolean isLeft) {
      return isLeft ? left : right;
    }

    private static List<Integer> columns(List<JoinKey> keys, boolean isLeft) {
      return keys.stream().map(key -> isLeft ? key.left() : key.right()).toList();
    }

    private static boolean has(Lowered side, JoinHint hint) {
      return side.hints().stream().anyMatch(given -> given.hint() == hint);
    }

    /** Returns the hint to follow, if any, and notes why the others cannot be. */
    private @Nullable JoinHint hint() {
      JoinHint chosen = null;
      for (JoinHint hint : JoinHint.values()) {
        if (!has(left, hint) && !has(right, hint)) {
          continue;
        }
        if (chosen != null) {
          notes.add("Hint %s was not followed: %s comes first.".formatted(hint, chosen));
        } else if (hint != JoinHint.BROADCAST && keys.isEmpty()) {
          notes.add("Hint %s was not followed: the join has no equal keys.".formatted(hint));
        } else {
          chosen = hint;
        }
      }
      if (chosen == JoinHint.BROADCAST && has(left, chosen) && has(right, chosen)) {
        notes.add("Hint BROADCAST was followed for the smaller side only: both sides have it.");
      }
      return chosen;
    }

    private JoinStrategy done(
        Strategy strategy, boolean buildLeft, Partitioning partitioning, List<SortKey> order) {
      return new JoinStrategy(
          strategy, buildLeft, left, right, keys, partitioning, order, notes, reason);
    }

    /** Returns where each of a side's columns is among those of both. */
    private List<Integer> sources(boolean isLeft) {
      int start = isLeft ? 0 : left.ids().size();
      int width = side(isLeft).ids().size();
      return IntStream.range(0, start + width)
          .mapToObj(at -> at < start ? -1 : at - start)
          .toList();
    }

    /** Returns whether every row of the result has a real row of a side. */
    private boolean isInEveryRow(boolean isLeft) {
      return isLeft ? !Plans.padsLeft(type) : Plans.givesRight(type) && !Plans.padsRight(type);
    }

    private JoinStrategy broadcast(Strategy strategy, boolean buildLeft) {
      Partitioning streamed =
          side(!buildLeft).node().partitioning().hoped().through(sources(!buildLeft));
      return done(
          strategy,
          buildLeft,
          isInEveryRow(!buildLeft) ? streamed : Partitioning.UNKNOWN,
          List.of());
    }

    /**
     * Returns the keys that a side's hash is made of, in its order, or none if there are others.
     */
    private List<JoinKey> hashedKeys(boolean isLeft) {
      Partitioning partitioning = side(isLeft).node().partitioning();
      List<JoinKey> found = new ArrayList<>();
      for (Set<Integer> columns : partitioning.keys()) {
        keys.stream()
            .filter(key -> columns.contains(isLeft ? key.left() : key.right()) && hashesAlike(key))
            .findFirst()
            .ifPresent(found::add);
      }
      return partitioning.kind() == Partitioning.Kind.HASH
              && found.size() == partitioning.keys().size()
          ? found
          : List.of();
    }

    private boolean hashesAlike(JoinKey key) {
      return left.fields()
          .get(key.left())
          .dataType()
          .equals(right.fields().get(key.right()).dataType());
    }

    private JoinStrategy copartitioned(boolean buildLeft, List<JoinKey> hashed, int partitions) {
      return done(
          Strategy.COPARTITIONED,
          buildLeft,
          byKeys(Partitioning.Kind.HASH, hashed, partitions),
          List.of());
    }

    /** A side that may be padded has nulls in every partition, so only the other holds the key. */
    private Partitioning byKeys(Partitioning.Kind kind, List<JoinKey> by, int partitions) {
      List<Set<Integer>> holders = new ArrayList<>();
      for (JoinKey key : by) {
        Stream<Integer> own = isInEveryRow(true) ? Stream.of(key.left()) : Stream.empty();
        Stream<Integer> other =
            isInEveryRow(false) ? Stream.of(left.ids().size() + key.right()) : Stream.empty();
        holders.add(Stream.concat(own, other).collect(Collectors.toUnmodifiableSet()));
      }
      return by.isEmpty() || type == JoinType.FULL_OUTER
          ? Partitioning.UNKNOWN
          : new Partitioning(kind, holders, partitions, false, List.of());
    }

    /**
     * Returns a side's order as positions among the keys, if it starts with all of them, and else
     * nothing.
     */
    private List<SortKey> orderOfKeys(boolean isLeft) {
      List<SortKey> order = SortKey.through(side(isLeft).node().order(), columns(keys, isLeft));
      return order.size() < keys.size() ? List.of() : order.subList(0, keys.size());
    }

    private boolean areSortedAlike() {
      return !orderOfKeys(true).isEmpty() && orderOfKeys(true).equals(orderOfKeys(false));
    }

    private JoinStrategy merge(boolean leftIsSmaller) {
      List<SortKey> order =
          orderOfKeys(!leftIsSmaller).isEmpty()
              ? orderOfKeys(leftIsSmaller)
              : orderOfKeys(!leftIsSmaller);
      List<SortKey> byKey =
          order.isEmpty()
              ? Nodes.ascending(IntStream.range(0, keys.size()).boxed().toList())
              : order;
      keys = byKey.stream().map(key -> keys.get(key.column())).toList();
      left = nodes.sorted(left, on(byKey, columns(keys, true)));
      right = nodes.sorted(right, on(byKey, columns(keys, false)));
      // The side whose rows can be in the result alone is the one that streams.
      boolean holdsLeft = type == JoinType.INNER ? leftIsSmaller : type == JoinType.RIGHT_OUTER;
      boolean keepsOrder = !Plans.padsLeft(type) && !Plans.padsRight(type);
      return done(
          Strategy.MERGE,
          holdsLeft,
          Partitioning.UNKNOWN,
          keepsOrder ? on(byKey, columns(keys, true)) : List.of());
    }

    private static List<SortKey> on(List<SortKey> directions, List<Integer> columns) {
      return IntStream.range(0, columns.size())
          .mapToObj(at ->
              new SortKey(
                  columns.get(at),
                  directions.get(at).descending(),
                  directions.get(at).nullsFirst()))
          .toList();
    }

    /** Returns the size of a hash table of a side's rows. */
    private double builtBytes(Lowered side) {
      double width = TABLE_BYTES_PER_ROW;
      for (int at = 0; at < side.fields().size(); at++) {
        Storage storage = Storage.of(side.fields().get(at).dataType());
        width +=
            storage.width()
                + (storage == Storage.VIEW ? nodes.outsideBytes(side.ids().get(at)) : 0);
      }
      return (double) side.rows() * width;
    }
  }
}
