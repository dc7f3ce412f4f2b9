package dev.weir.expressions.kernel;

import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.vectors.PickedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.VectorList;
import dev.weir.vectors.nested.VectorBuilder;

/** Keeps as columns the branches of a {@link BranchEvaluator} that come as columns. */
final class NestedBranches {
  private final VectorBuilder taken;
  private final Picks picks;
  private final VectorList alone = new VectorList(1);
  private boolean anyInRows;

  NestedBranches(DataType type, Workspace workspace) {
    taken = new VectorBuilder(type, workspace);
    picks = new Picks(workspace);
  }

  void start(int rows) {
    taken.clear();
    picks.clear();
    picks.addRepeats(PickedBatch.NONE, rows);
    anyInRows = false;
  }

  /** Takes a branch's rows and makes them null among the others, unless it is in row form. */
  boolean take(Vector branch, Selection rows, Vector others) {
    boolean inRows = branch.prefersRows();
    for (int at = 0; at < rows.size(); at++) {
      Raw.putInt(picks.address(rows.get(at)), inRows ? PickedBatch.NONE : taken.size() + at);
      if (!inRows) {
        others.setNull(rows.get(at));
      }
    }
    anyInRows |= inRows && !branch.isConstantNull();
    if (!inRows) {
      taken.add(branch, 0, rows.size());
    }
    return !inRows;
  }

  /** Returns all the rows, given those of the other branches. */
  Vector finish(Vector others) {
    if (taken.size() == 0) {
      return others;
    }
    for (int row = 0; anyInRows && row < others.size(); row++) {
      if (!others.isNull(row)) {
        Raw.putInt(picks.address(row), taken.size() + row);
      }
    }
    if (anyInRows) {
      taken.add(others, 0, others.size());
    }
    return picks.of(alone.set(0, taken.finish())).column(0);
  }
}
