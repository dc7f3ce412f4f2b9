package dev.weir.expressions.kernel;

import dev.weir.memory.Raw;
import dev.weir.types.DataTypes;
import dev.weir.vectors.Batch;
import dev.weir.vectors.PickedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.nested.ValueSizes;
import dev.weir.vectors.nested.VectorBuilder;

/**
 * A growing list of row numbers, and the rows of a batch that they pick. The number -1 picks nulls.
 */
public final class Picks {
  private final Workspace workspace;
  private final VectorBuilder numbers;
  private final Selection selection;
  private final PickedBatch picked;

  public Picks(Workspace workspace) {
    this.workspace = workspace;
    numbers = new VectorBuilder(DataTypes.IntegerType, workspace);
    selection = new Selection(workspace);
    picked = new PickedBatch(workspace);
  }

  public void clear() {
    numbers.clear();
  }

  public int size() {
    return numbers.size();
  }

  public void truncate(int size) {
    numbers.truncate(size);
  }

  /** Adds some 32-bit numbers for the caller to write, and returns their address. */
  public long reserve(int count) {
    return numbers.add(count);
  }

  /** Returns the address of a number, until more are added. */
  public long address(int position) {
    return numbers.value(position);
  }

  public void add(int row) {
    Raw.putInt(reserve(1), row);
  }

  public void addRange(int first, int count) {
    long to = reserve(count);
    for (int at = 0; at < count; at++) {
      Raw.putInt(to + 4L * at, first + at);
    }
  }

  public void addRepeats(int row, int count) {
    long to = reserve(count);
    for (int at = 0; at < count; at++) {
      Raw.putInt(to + 4L * at, row);
    }
  }

  /** Returns the rows that it picks, each column of which is gathered when first asked for. */
  public Batch of(Batch from) {
    return picked.pick(from, selection.copyOf(numbers.finish().values(), size()));
  }

  /** Shows in a vector the lists whose members it picks. With repeats, they may be too large. */
  public Vector show(Vector lists, int rows, long spans, long nulls, Batch from) {
    lists.wrapLists(rows, spans, nulls, of(from));
    if (size() > from.size()) {
      ValueSizes.account(lists, workspace);
    }
    return lists;
  }
}
