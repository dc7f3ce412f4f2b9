package dev.weir.operators.join;

import com.carrotsearch.hppc.IntArrayList;
import dev.weir.expressions.relation.JoinKey;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.operators.join.index.RangeColumn;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Flags;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowBatch;
import dev.weir.vectors.rows.RowLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The row layout of one input of a join. Both sides' keys have the same bytes. Immutable. */
public final class JoinSide {
  public final boolean isLeft;
  final StructType schema;
  public final LoneRows alone;
  public final RowLayout layout;

  /** The input column of each column of a row. */
  public final int[] encoded;

  /** The column of a row for each input column. */
  final int[] decoded;

  /** The key columns in which a null means that the row has no match. */
  final int[] strictKeys;

  /** This side's operands of the join's inequalities, among the input's columns. */
  final List<RangeColumn> ranges;

  /** The same among the columns of a row. */
  final List<RangeColumn> heldRanges;

  public JoinSide(JoinSpec spec, boolean isLeft) {
    this.isLeft = isLeft;
    schema = isLeft ? spec.left() : spec.right();
    alone = spec.alone(isLeft);
    decoded = new int[schema.size()];
    Arrays.fill(decoded, -1);
    List<StructField> fields = new ArrayList<>();
    IntArrayList sources = new IntArrayList();
    IntArrayList strict = new IntArrayList();
    for (JoinKey key : spec.keys()) {
      int column = isLeft ? key.left() : key.right();
      StructField field = schema.field(column);
      boolean anyNull =
          spec.left().field(key.left()).nullable() || spec.right().field(key.right()).nullable();
      // A floating key is normalised, so it cannot stand in for the column.
      if (!field.dataType().kind().isFloating()) {
        decoded[column] = fields.size();
      }
      if (field.nullable() && !key.nullsMatch()) {
        strict.add(column);
      }
      fields.add(new StructField(field.name(), field.dataType(), key.nullsMatch() && anyNull));
      sources.add(column);
    }
    for (int column = 0; column < schema.size(); column++) {
      if (decoded[column] < 0) {
        decoded[column] = fields.size();
        fields.add(schema.field(column));
        sources.add(column);
      }
    }
    encoded = sources.toArray();
    strictKeys = strict.toArray();
    layout = new RowLayout(new StructType(fields), spec.keys().size());
    ranges =
        spec.inequalities().stream().map(inequality -> RangeColumn.of(inequality, isLeft)).toList();
    heldRanges = ranges.stream().map(operand -> operand.at(decoded)).toList();
  }

  /** Returns the address of flags for the rows that a null key keeps from matching, or 0. */
  public long nullKeys(Batch batch, Buffer scratch) {
    long flags = 0;
    for (int column : strictKeys) {
      long nulls = batch.column(column).nulls();
      if (nulls != 0 && flags == 0) {
        flags = scratch.ensure(batch.size());
        Raw.copy(nulls, flags, batch.size());
      } else if (nulls != 0) {
        Flags.or(nulls, flags, batch.size());
      }
    }
    return flags;
  }

  /** Returns a batch that shows rows of this side as the input's columns. */
  public RowBatch rowBatch(Workspace workspace) {
    return new RowBatch(layout, decoded, workspace);
  }
}
