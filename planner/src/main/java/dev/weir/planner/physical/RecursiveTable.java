package dev.weir.planner.physical;

import dev.weir.planner.logical.Recursion;
import dev.weir.tables.Placeholder;
import dev.weir.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Stands for the rows of a recursive query, which the runtime computes before the query that scans
 * them starts.
 *
 * @param levels the most that it may take
 * @param wanted how many of its first rows are enough
 */
public record RecursiveTable(Recursion recursion, Part anchor, Part step, int levels, long wanted)
    implements Placeholder {
  /** How many levels as large as the first a plan expects. */
  private static final int GUESSED_LEVELS = 10;

  /**
   * A plan whose tables are a run of the enclosing query's, so that all levels read one version of
   * each.
   */
  public record Part(PlanNode root, int firstSlot, int slots) {
    public Query within(Query enclosing) {
      return new Query(
          root,
          enclosing.tables().subList(firstSlot, firstSlot + slots),
          enclosing.sql(),
          0,
          enclosing.parameters());
    }

    Part movedBy(int offset) {
      return new Part(root, firstSlot + offset, slots);
    }
  }

  /** Returns the same table for a query in which its parts' slots come later. */
  public RecursiveTable movedBy(int offset) {
    return new RecursiveTable(
        recursion, anchor.movedBy(offset), step.movedBy(offset), levels, wanted);
  }

  @Override
  public String name() {
    return "recursive " + recursion.name();
  }

  @Override
  public StructType schema() {
    return recursion.last().schema();
  }

  @Override
  public long estimatedRows() {
    return (long)
        Math.max(
            (double) recursion.last().estimatedRows(),
            (double) GUESSED_LEVELS * anchor.root().estimatedRows());
  }

  /** Comparing plans by value would walk them. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RecursiveTable table && recursion.equals(table.recursion);
  }

  @Override
  public int hashCode() {
    return recursion.hashCode();
  }
}
