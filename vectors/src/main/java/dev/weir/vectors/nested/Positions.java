package dev.weir.vectors.nested;

import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.vectors.LazyBatch;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;

/**
 * One column: the position from 0 of each member that a walk has in hand, found only if asked for.
 */
public final class Positions extends LazyBatch {
  private final MemberWalk walk;

  public Positions(MemberWalk walk, Workspace workspace) {
    super(workspace);
    this.walk = walk;
  }

  /** Moves on to the members that the walk has now. */
  public Positions show() {
    reset(walk.rows().size());
    return this;
  }

  @Override
  public int columnCount() {
    return 1;
  }

  @Override
  public DataType type(int column) {
    return DataTypes.IntegerType;
  }

  @Override
  protected void load(int column, Vector into) {
    walk.positions(into);
  }
}
