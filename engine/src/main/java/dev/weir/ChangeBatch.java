package dev.weir;

import dev.weir.tables.live.GivenRows;
import dev.weir.tables.live.TableWriter;
import dev.weir.types.StructType;
import dev.weir.vectors.heap.HeapBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Upserts and deletes in the order in which they came, for {@link MemoryTable#apply}. The last
 * change to a key wins. It is for one thread at a time, and needs no closing.
 *
 * {@snippet :
 * changes.upsert().add(7L).add("Oslo").endRow();
 * changes.delete().add(8L).endRow();
 * table.apply(changes.position("1042"));
 * }
 */
public final class ChangeBatch {
  final ColumnBatch upserts;
  final ColumnBatch deletes;

  /**
   * Where each run of changes ends in its own batch. Upserts come first, and then the two take
   * turns.
   */
  private final List<Integer> ends = new ArrayList<>();

  private @Nullable String position;

  ChangeBatch(StructType rows, StructType keys) {
    upserts = ColumnBatch.of(rows);
    deletes = ColumnBatch.of(keys);
  }

  /** Returns where to write the next rows to add or replace, until {@link #delete} is called. */
  public RowWriter upsert() {
    return turnTo(upserts);
  }

  /** Returns where to write the next keys to delete, until {@link #upsert} is called. */
  public RowWriter delete() {
    return turnTo(deletes);
  }

  private RowWriter turnTo(ColumnBatch next) {
    ColumnBatch present = ends.size() % 2 == 0 ? upserts : deletes;
    if (!present.equals(next)) {
      present.requireWholeRows();
      ends.add(present.size());
    }
    return next;
  }

  /**
   * Says how far these changes reach, as by a log's offset. The table takes it together with them.
   */
  public ChangeBatch position(String reached) {
    position = Objects.requireNonNull(reached);
    return this;
  }

  /** Returns the number of upserts and deletes. */
  public int size() {
    return upserts.size() + deletes.size();
  }

  /** Removes every change, and the position. */
  public ChangeBatch clear() {
    upserts.clear();
    deletes.clear();
    ends.clear();
    position = null;
    return this;
  }

  void writeTo(TableWriter writer, HeapBatch rows, HeapBatch keys) {
    // Rows that were written out of turn go with the next run of their kind, so each kind gets a
    // last one.
    for (int run = 0; run < ends.size() + 2; run++) {
      HeapBatch own = run % 2 == 0 ? rows : keys;
      GivenRows part =
          new GivenRows.OnHeap(
              own, run < 2 ? 0 : ends.get(run - 2), run < ends.size() ? ends.get(run) : own.size());
      if (part.size() > 0 && run % 2 == 0) {
        writer.upsert(part);
      } else if (part.size() > 0) {
        writer.deleteKeys(part);
      }
    }
    if (position != null) {
      writer.setPosition(position);
    }
  }
}
