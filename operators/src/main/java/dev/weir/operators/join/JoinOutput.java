package dev.weir.operators.join;

import dev.weir.expressions.relation.JoinType;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.LazyBatch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;
import dev.weir.vectors.VectorBatch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.MappedBatch;
import dev.weir.vectors.compose.PairedBatch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One driver's result batches, which point into the batches they are made of. */
public final class JoinOutput {

  private static final StructType MARK =
      new StructType().add("exists", DataTypes.BooleanType, false);

  private final PairedBatch pair = new PairedBatch();
  private final MappedBatch output;
  private final JoinSpec spec;
  private final Workspace workspace;

  /** Made when first needed, which for an inner join is never. */
  private @Nullable Unpaired unpaired;

  public JoinOutput(JoinSpec spec, Workspace workspace) {

    int[] columns = new int[spec.output().size()];
    Arrays.setAll(columns, spec.output()::get);
    output = new MappedBatch(columns);
    this.spec = spec;
    this.workspace = workspace;
  }

  /**
   * Returns all the columns of two batches of one length, of which the first is of {@code side}.
   */
  public Batch beside(JoinSide side, Batch rows, Batch others) {
    return side.isLeft ? pair.show(rows, others) : pair.show(others, rows);
  }

  /** Returns the result for matching pairs. */
  public Batch pairs(JoinSide side, Batch rows, Batch others) {
    return output.show(beside(side, rows, others));
  }

  /**
   * Returns those of a side's rows that the join outputs without a partner, as an outer, semi or
   * anti join does.
   *
   * @param matched a flag for each row, or 0 if none has a match
   */
  public Batch alone(JoinSide side, Batch rows, long matched) {
    if (unpaired == null) {
      unpaired = new Unpaired();
    }
    return unpaired.show(side, rows, matched);
  }

  /** The batches for rows without a partner. */
  private final class Unpaired {
    private final Nulls leftNulls = new Nulls(spec.left(), workspace);
    private final Nulls rightNulls = new Nulls(spec.right(), workspace);
    private final VectorBatch mark = new VectorBatch(MARK, workspace);
    private final Selection selection = new Selection(workspace);
    private final SelectedBatch leftRows = new SelectedBatch(workspace);
    private final SelectedBatch rightRows = new SelectedBatch(workspace);

    Batch show(JoinSide side, Batch rows, long matched) {
      int count = rows.size();
      if (spec.type() == JoinType.EXISTENCE) {
        Vector exists = mark.resize(count).column(0);
        if (matched == 0) {
          Raw.putByte(exists.startConstant(count), (byte) 0);
        } else {
          exists.wrap(count, matched, 0);
        }
        return pairs(side, rows, mark);
      }
      Batch kept = rows;
      if (matched != 0) {
        selection.where(matched, count, side.alone == LoneRows.MATCHED);
        kept = (side.isLeft ? leftRows : rightRows).filter(rows, selection);
      }
      return pairs(side, kept, (side.isLeft ? rightNulls : leftNulls).resize(kept.size()));
    }
  }

  private static final class Nulls extends LazyBatch {
    private final StructType schema;

    Nulls(StructType schema, Workspace workspace) {
      super(workspace);
      this.schema = schema;
    }

    Batch resize(int rows) {
      reset(rows);
      return this;
    }

    @Override
    public int columnCount() {
      return schema.size();
    }

    @Override
    public DataType type(int column) {
      return schema.field(column).dataType();
    }

    @Override
    protected void load(int column, Vector into) {
      into.setConstantNull(size());
    }
  }
}
