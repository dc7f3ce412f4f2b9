package dev.weir.expressions.eval;

import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Flags;
import dev.weir.vectors.PackedColumn;
import dev.weir.vectors.Vector;
import dev.weir.vectors.packed.RowFilter;

/**
 * Tests a coded column where it is stored, by what a condition of that column alone gives for each
 * entry of its dictionary.
 */
final class CodeTest {
  private final DictionaryEvaluator condition;
  private long entriesId = -1;

  /** Whether the codes that pass are one range, which may wrap around past the last code. */
  private boolean isRange;

  private int first;
  private int passing;

  CodeTest(DictionaryEvaluator condition) {
    this.condition = condition;
  }

  /** Drops the rows that fail, or returns false if the column is not so stored. */
  boolean narrow(Batch input, RowFilter rows) {
    PackedColumn column = input.packed(condition.column());
    Vector answers =
        column == null || !column.isCoded()
            ? null
            : condition.entriesFor(column.dictionary(), column.dictionaryId(), rows.size());
    if (column == null || answers == null) {
      return false;
    }
    if (entriesId != condition.entriesId()) {
      entriesId = condition.entriesId();
      findRange(answers.values(), answers.size());
    }
    if (passing == 0) {
      rows.keepNone();
    } else if (!isRange) {
      rows.keepFlagged(column.values(), column.width(), answers.values());
    } else if (passing < answers.size()) {
      // A range that wraps also spans the codes that no entry has.
      int unused =
          first + passing > answers.size() ? (1 << (8 * column.width())) - answers.size() : 0;
      rows.keepNumbers(column.values(), column.width(), first, passing + unused - 1L);
    }
    return true;
  }

  private void findRange(long flags, int entries) {
    int starts = 0;
    for (int code = 0; code < entries; code++) {
      if (Raw.getByte(flags + code) > Raw.getByte(flags + Math.floorMod(code - 1, entries))) {
        first = code;
        starts++;
      }
    }
    isRange = starts <= 1;
    passing = Flags.count(flags, entries);
  }
}
