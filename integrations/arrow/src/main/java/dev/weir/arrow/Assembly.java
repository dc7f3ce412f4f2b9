package dev.weir.arrow;

import dev.weir.errors.WeirException;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.vectors.Batch;
import dev.weir.vectors.LazyBatch;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.nested.VectorBuilder;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One driver's room for a column. For a nested one it is also the members, each read only when
 * asked for.
 */
final class Assembly extends LazyBatch {
  private final DataType type;
  private final Workspace workspace;
  private final UnaryOperator<WeirException> placed;
  private final List<Assembly> members;
  private @Nullable Vector spans;
  private @Nullable VectorBuilder builder;
  private List<ArrowColumn> columns = List.of();
  private int first;

  /** Takes what says which column an error was in. */
  Assembly(DataType type, Workspace workspace, UnaryOperator<WeirException> placed) {
    super(workspace);
    this.type = type;
    this.workspace = workspace;
    this.placed = placed;
    members =
        type.memberTypes().stream().map(member -> new Assembly(member, workspace, placed)).toList();
  }

  /** Returns an empty builder, for values that cannot be shown where they lie. */
  VectorBuilder builder() {
    builder = builder == null ? new VectorBuilder(type, workspace) : builder;
    builder.clear();
    return builder;
  }

  /** Returns a vector of words, for the spans and nulls of lists. */
  Vector spans() {
    spans = spans == null ? new Vector(DataTypes.LongType, workspace) : spans;
    return spans;
  }

  /** Shows some rows of the columns of its members. */
  Batch show(List<ArrowColumn> others, int from, int rows) {
    columns = others;
    first = from;
    reset(rows);
    return this;
  }

  @Override
  public int columnCount() {
    return members.size();
  }

  @Override
  public DataType type(int column) {
    return members.get(column).type;
  }

  @Override
  protected void load(int column, Vector into) {
    try {
      if (size() == 0) {
        into.setConstantNull(0);
      } else {
        columns.get(column).fill(first, size(), into, members.get(column));
      }
    } catch (WeirException e) {
      throw placed.apply(e);
    }
  }
}
