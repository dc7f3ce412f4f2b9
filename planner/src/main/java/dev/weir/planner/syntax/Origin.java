package dev.weir.planner.syntax;

import org.jspecify.annotations.Nullable;

/**
 * The identity of a column from step to step. A join gives each column a new origin that remembers
 * the old one and the side it came through, since both sides may hold the same column.
 */
public final class Origin {
  private final @Nullable Origin before;
  private final @Nullable Lineage side;

  private final Origin root;

  private final Statement.@Nullable Column declared;

  /** Starts a column that is, or is another name for, one that a table declared; or null if not. */
  public Origin(Statement.@Nullable Column declared) {
    this(null, null, declared);
  }

  private Origin(
      @Nullable Origin before, @Nullable Lineage side, Statement.@Nullable Column declared) {
    this.declared = declared;
    this.before = before;
    this.side = side;
    root = before == null ? this : before.root;
  }

  /** Returns what this column was before any join. */
  public Origin root() {
    return root;
  }

  /** This column after the given step has entered a join. */
  public Origin joinedAs(Lineage side) {
    return new Origin(this, side, declared);
  }

  /** Returns the origin of the same values under a new name. */
  public Origin renamed() {
    return new Origin(declared);
  }

  public Statement.@Nullable Column declared() {
    return declared;
  }

  /** How surely this is the given column of the given step. */
  public Match match(Origin column, Lineage frame) {
    if (this == column) {
      return Match.EXACT;
    }
    for (Origin step = this; step != null && root == column.root; step = step.before) {
      if (step.before == column && step.side != null) {
        if (step.side == frame) {
          return Match.EXACT;
        }
        return step.side.descendsFrom(frame) ? Match.DERIVED : Match.SHARED;
      }
    }
    return Match.NONE;
  }

  /** From weakest to strongest. */
  public enum Match {
    NONE,
    /** The same column, but it came through a side that was not made from the step. */
    SHARED,
    /** It came through a side that was made from the step. */
    DERIVED,
    /** It came through the step itself. */
    EXACT
  }
}
