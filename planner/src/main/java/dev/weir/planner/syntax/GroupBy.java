package dev.weir.planner.syntax;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a grouping.
 *
 * @param sets null for a plain grouping, or the keys of each grouping set, by position
 */
public record GroupBy(List<Term> keys, @Nullable List<List<Integer>> sets) {
  private static final int MOST_SETS = 4096;

  public static GroupBy of(List<Term> keys) {
    return new GroupBy(keys, null);
  }

  /** Groups by each of some groupings in turn, as GROUPING SETS does. */
  public static GroupBy each(List<GroupBy> groupings) {
    List<Term> keys = new ArrayList<>();
    List<List<Integer>> sets = new ArrayList<>();
    for (GroupBy grouping : groupings) {
      sets.addAll(grouping.setsFrom(keys.size()));
      keys.addAll(grouping.keys);
      check(sets.size(), keys.size());
    }
    return new GroupBy(keys, sets);
  }

  /** Groups by every combination of a set from each of some groupings, as a list of them does. */
  public static GroupBy all(List<GroupBy> groupings) {
    if (groupings.stream().allMatch(grouping -> grouping.sets == null)) {
      return of(groupings.stream().flatMap(grouping -> grouping.keys.stream()).toList());
    }
    List<Term> keys = new ArrayList<>();
    List<List<Integer>> sets = List.of(List.of());
    for (GroupBy grouping : groupings) {
      List<List<Integer>> own = grouping.setsFrom(keys.size());
      keys.addAll(grouping.keys);
      check((long) sets.size() * own.size(), keys.size());
      sets =
          sets.stream()
              .flatMap(set ->
                  own.stream().map(more -> Stream.concat(set.stream(), more.stream()).toList()))
              .toList();
    }
    return new GroupBy(keys, sets);
  }

  public static GroupBy cube(List<List<Term>> parts) {
    return all(parts.stream().map(part -> each(List.of(of(part), of(List.of())))).toList());
  }

  public static GroupBy rollup(List<List<Term>> parts) {
    List<Term> keys = new ArrayList<>();
    List<List<Integer>> sets = new ArrayList<>(List.of(List.of()));
    for (List<Term> part : parts) {
      keys.addAll(part);
      sets.addFirst(IntStream.range(0, keys.size()).boxed().toList());
      check(sets.size(), keys.size());
    }
    return new GroupBy(keys, sets);
  }

  /** Puts some keys first, which decides the bits of {@code grouping_id()}, and in no set. */
  public GroupBy after(List<Term> first) {
    return new GroupBy(
        Stream.concat(first.stream(), keys.stream()).toList(), setsFrom(first.size()));
  }

  private List<List<Integer>> setsFrom(int offset) {
    List<List<Integer>> own =
        sets == null ? List.of(IntStream.range(0, keys.size()).boxed().toList()) : sets;
    return own.stream().map(set -> set.stream().map(key -> key + offset).toList()).toList();
  }

  private static void check(long sets, int keys) {
    if (sets > MOST_SETS) {
      throw new WeirException(ErrorCode.LIMIT_EXCEEDED, "A grouping has more than 4,096 sets.");
    }
    Limits.checkParts(sets * keys);
  }
}
