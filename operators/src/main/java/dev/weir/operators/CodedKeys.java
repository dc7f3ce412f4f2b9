package dev.weir.operators;

import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import java.util.Arrays;

/**
 * Remembers a table's row for each combination of dictionary codes, for one thread, so that keys
 * that arrive coded are looked up once each, and not once a row.
 */
public final class CodedKeys {
  private static final int MOST_COMBINATIONS = 1 << 16;
  private static final int UNKNOWN = -1;

  /** Finds rows the ordinary way. */
  @FunctionalInterface
  public interface Finder {
    /** Writes the table's row for each of a batch's keys, as 32-bit integers. */
    void find(Batch batch, long into);
  }

  private final int[] columns;
  private final long[] dictionaryIds;
  private final Finder finder;
  private final Buffer known;
  private final Buffer scratch;
  private final Selection unknown;
  private final SelectedBatch unknownRows;

  /** Rows seen, less the work spent on dictionaries. Below zero, dictionaries change too often. */
  private long credit = MOST_COMBINATIONS;

  public CodedKeys(int[] columns, Finder finder, Workspace workspace) {
    this.columns = columns.clone();
    this.finder = finder;
    dictionaryIds = new long[columns.length];
    known = workspace.buffer();
    scratch = workspace.buffer();
    unknown = new Selection(workspace);
    unknownRows = new SelectedBatch(workspace);
  }

  /** Says that the table's rows have changed their numbers. */
  public void forget() {
    Arrays.fill(dictionaryIds, 0);
  }

  /** Writes the table's row for each of a batch's keys, as 32-bit integers. */
  public void find(Batch batch, long into) {
    int count = batch.size();
    credit += count / 2;
    if (!prepare(batch)) {
      finder.find(batch, into);
      return;
    }
    long combinations = combine(batch);
    long rows = known.address();
    int all = 0;
    for (int row = 0; row < count; row++) {
      int found = Raw.getInt(rows + 4L * Raw.getInt(combinations + 4L * row));
      Raw.putInt(into + 4L * row, found);
      all |= found;
    }
    if (all < 0) {
      learn(batch, combinations, into);
    }
  }

  private boolean prepare(Batch batch) {
    long combinations = 1;
    boolean same = true;
    for (int at = 0; at < columns.length; at++) {
      Vector key = batch.column(columns[at]);
      if (key.encoding() != Vector.Encoding.DICTIONARY
          || (combinations *= key.dictionary().size()) > MOST_COMBINATIONS) {
        return false;
      }
      same &= key.dictionaryId() == dictionaryIds[at];
    }
    if (!same && credit > 0) {
      credit -= combinations;
      Arrays.setAll(dictionaryIds, at -> batch.column(columns[at]).dictionaryId());
      Raw.fill(known.ensure(4 * combinations), 4 * combinations, (byte) UNKNOWN);
      return true;
    }
    return same && columns.length > 0;
  }

  private long combine(Batch batch) {
    int count = batch.size();
    long into = scratch.ensure(8L * count);
    long combined = batch.column(columns[0]).codes();
    for (int at = 1; at < columns.length; at++) {
      long codes = batch.column(columns[at]).codes();
      int entries = batch.column(columns[at]).dictionary().size();
      for (int row = 0; row < count; row++) {
        Raw.putInt(
            into + 4L * row,
            Raw.getInt(combined + 4L * row) * entries + Raw.getInt(codes + 4L * row));
      }
      combined = into;
    }
    return combined;
  }

  private void learn(Batch batch, long combinations, long into) {
    long listed = unknown.start(batch.size());
    long count = 0;
    for (int row = 0; row < batch.size(); row++) {
      Raw.putInt(listed + 4 * count, row);
      count += Raw.getInt(into + 4L * row) >>> 31;
    }
    long found = scratch.address() + 4L * batch.size();
    finder.find(unknownRows.select(batch, unknown.finish((int) count)), found);
    for (int at = 0; at < count; at++) {
      long row = unknown.get(at);
      Raw.putInt(into + 4 * row, Raw.getInt(found + 4L * at));
      Raw.putInt(
          known.address() + 4L * Raw.getInt(combinations + 4 * row), Raw.getInt(found + 4L * at));
    }
  }
}
