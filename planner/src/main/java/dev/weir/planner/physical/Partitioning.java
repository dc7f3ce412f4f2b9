package dev.weir.planner.physical;

import dev.weir.expressions.relation.SortKey;
import java.io.Serializable;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * How a result's rows are divided among partitions.
 *
 * @param keys for each key, the columns that hold it
 * @param partitions how many, or 0 if that is not known before the run
 * @param certain false if the runtime may choose otherwise, from measured sizes
 * @param order how each partition is sorted, which is always certain
 */
public record Partitioning(
    Kind kind, List<Set<Integer>> keys, int partitions, boolean certain, List<SortKey> order)
    implements Serializable {
  public static final Partitioning UNKNOWN =
      new Partitioning(Kind.UNKNOWN, List.of(), 0, true, List.of());

  /** What the keys say of a row's partition. */
  public enum Kind {
    UNKNOWN,
    /** Equal keys are together, by a rule of some operator's own. */
    GROUPED,
    /** Spark's Murmur3 hash of the keys chooses it. */
    HASH
  }

  public static Partitioning hash(List<Integer> columns, int partitions) {
    return new Partitioning(
        columns.isEmpty() ? Kind.UNKNOWN : Kind.HASH,
        columns.stream().map(Set::of).toList(),
        partitions,
        true,
        List.of());
  }

  public Partitioning sorted(List<SortKey> within) {
    return new Partitioning(kind, keys, partitions, certain, within);
  }

  /** Returns this as a result of an operator that may run in another way. */
  public Partitioning hoped() {
    return new Partitioning(kind, keys, partitions, false, List.of());
  }

  /** Returns whether rows that are equal in some columns are in one partition. */
  public boolean groups(Collection<Integer> columns) {
    return kind != Kind.UNKNOWN
        && keys.stream().noneMatch(key -> Collections.disjoint(key, columns));
  }

  /** Returns this for a result whose columns are the input's at these positions, or new if -1. */
  public Partitioning through(List<Integer> sources) {
    if (kind == Kind.UNKNOWN && order.isEmpty()) {
      return this;
    }
    List<Set<Integer>> moved =
        keys.stream()
            .map(key ->
                IntStream.range(0, sources.size())
                    .boxed()
                    .filter(at -> key.contains(sources.get(at)))
                    .collect(Collectors.toUnmodifiableSet()))
            .toList();
    boolean whole = moved.stream().noneMatch(Set::isEmpty);
    return new Partitioning(
        whole ? kind : Kind.UNKNOWN,
        whole ? moved : List.of(),
        partitions,
        certain,
        SortKey.through(order, sources));
  }
}
