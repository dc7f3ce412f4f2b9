package dev.weir.formats.csv;

import dev.weir.core.Cancellation;
import dev.weir.formats.csv.records.Cell;
import dev.weir.formats.csv.records.Dialect;
import dev.weir.formats.csv.records.RecordReader;
import dev.weir.formats.files.OpenFile;

/** Reads a morsel's records as rows of the table, each with as many fields as its header. */
final class RowReader implements AutoCloseable {
  /** Takes a row's cells, by their column in the table. */
  interface Cells {
    void accept(int column, Cell cell);

    void acceptNull(int column);
  }

  final RecordReader records;

  private final OpenFile file;
  private final int[] columns;
  private final int leastFields;
  private final String nullValue;
  private final boolean trimsStart;
  private final boolean trimsFirstField;
  private final boolean trimsEnd;
  private final RecordReader.Fields fields = this::accept;
  private final Cells cells;
  private int recordsBefore;
  private final boolean fails;
  private boolean hasExtra;

  /** Whether the record has the wrong fields or quotes, where that is no error. */
  boolean isMalformed;

  RowReader(CsvMorsel morsel, Cells cells, Cancellation cancellation) {
    this.cells = cells;
    CsvFile source = morsel.file();
    Dialect dialect = source.layout().dialect();
    columns = source.columns().stream().mapToInt(Integer::intValue).toArray();
    leastFields = (int) source.columns().stream().filter(column -> column >= 0).count();
    nullValue = dialect.options().nullValue;
    trimsStart = dialect.trimsStart();
    trimsFirstField = dialect.options().trimStart.orElse(false);
    trimsEnd = dialect.options().trimEnd;
    fails = dialect.options().leniency.fails();
    recordsBefore = morsel.recordsBefore();
    file = new OpenFile(source.input(), cancellation);
    try {
      records = new RecordReader(file, source.encoded(), morsel.start(), morsel.end(), dialect);
    } catch (RuntimeException e) {
      file.close();
      throw e;
    }
  }

  /** Passes over records below the header, not counting empty lines. */
  void skip(int count) {
    records.skip(recordsBefore + count);
    recordsBefore = 0;
  }

  /** Gives out the next record's cells, or returns false at the end. It may prove to be no row. */
  boolean next() {
    skip(0);
    hasExtra = false;
    if (!records.nextLine(fields)) {
      return false;
    }
    if (isLoneNull()) {
      cells.acceptNull(columns[0]);
    }
    isMalformed =
        records.isBroken()
            || (!records.isBlank() && (hasExtra || records.fieldCount() < leastFields));
    for (int field = records.fieldCount();
        isMalformed && !fails && field < columns.length;
        field++) {
      if (columns[field] >= 0) {
        cells.acceptNull(columns[field]);
      }
    }
    if (isMalformed && fails) {
      throw records.malformed(
          "there are %d fields, but the table has %d columns. Check the line's quotes and"
                  .formatted(records.fieldCount(), leastFields)
              + " separators, and the `sep` and `skipRows` options.");
    }
    return true;
  }

  /**
   * Returns whether the record is a row. An empty one is not if it is short, or if such are
   * skipped.
   */
  boolean isRow(boolean skipsEmptyRows) {
    return !records.isBlank()
        || (!skipsEmptyRows && (records.fieldCount() >= leastFields || isLoneNull()));
  }

  /** An empty line is how a table of one column writes a null. */
  private boolean isLoneNull() {
    return records.fieldCount() == 0 && columns.length == 1;
  }

  private void accept(int index, Cell cell) {
    int column = index < columns.length ? columns[index] : -1;
    if (column < 0) {
      hasExtra |= !cell.isBlank();
      return;
    }
    // Spaces that were found to follow separators say nothing of those that start a line.
    if (trimsStart && !cell.quoted && (index > 0 || trimsFirstField)) {
      cell.trimStart();
    }
    if (trimsEnd && !cell.quoted) {
      cell.trimEnd();
    }
    if (cell.length() == 0 ? !cell.quoted : cell.is(nullValue)) {
      cells.acceptNull(column);
    } else {
      cells.accept(column, cell);
    }
  }

  @Override
  public void close() {
    try (file) {
      records.close();
    }
  }
}
