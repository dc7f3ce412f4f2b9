package dev.weir.operators.window;

import dev.weir.expressions.relation.SortKey;
import dev.weir.expressions.window.WindowCall;
import dev.weir.operators.aggregate.GroupLayout;
import dev.weir.types.StructType;
import dev.weir.vectors.Storage;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a window computes.
 *
 * @param rankLimit as {@link WindowOperator} describes it
 */
public record WindowDefinition(
    StructType input,
    StructType output,
    List<Integer> partitionKeys,
    List<SortKey> order,
    List<WindowCall> calls,
    long rankLimit) {

  List<SortKey> partitionOrder() {
    return partitionKeys.stream().map(key -> new SortKey(key, false, true)).toList();
  }

  List<SortKey> wholeOrder() {
    return Stream.concat(partitionOrder().stream(), order.stream()).toList();
  }

  /** Returns whether some call gives strings, or keeps them in its state. */
  boolean copiesStrings() {
    return output.fields().stream()
            .skip(input.size())
            .anyMatch(field -> Storage.of(field.dataType()) == Storage.VIEW)
        || calls.stream()
            .anyMatch(call ->
                call instanceof WindowCall.Aggregate aggregate
                    && new GroupLayout(input, List.of(), List.of(aggregate.call())).keepsStrings());
  }

  /**
   * Returns whether every call follows from a row's position among the rest, whatever their values.
   */
  boolean needsOnlyPositions() {
    return calls.stream().allMatch(WindowCall.Ranking.class::isInstance);
  }

  boolean hasDenseRank() {
    return calls.stream()
        .anyMatch(call ->
            call instanceof WindowCall.Ranking ranking
                && ranking.kind() == WindowCall.Ranking.Kind.DENSE_RANK);
  }
}
