package dev.weir.planner.syntax;

import org.jspecify.annotations.Nullable;

/** The identity of one step of a DataFrame chain, and the step that it was made from. */
public final class Lineage {
  private final @Nullable Lineage parent;

  public Lineage(@Nullable Lineage parent) {
    this.parent = parent;
  }

  /** Whether this step is the given one or was made from it. */
  public boolean descendsFrom(Lineage ancestor) {
    for (Lineage step = this; step != null; step = step.parent) {
      if (step == ancestor) {
        return true;
      }
    }
    return false;
  }
}
