package dev.weir.formats.csv;

import dev.weir.expressions.kernel.Utf8;
import dev.weir.expressions.text.TextParser;
import dev.weir.expressions.time.Zone;
import dev.weir.formats.csv.cells.CellParser;
import dev.weir.formats.csv.cells.CsvColumn;
import dev.weir.formats.csv.cells.NullText;
import dev.weir.formats.csv.cells.UsualSpellings;
import dev.weir.formats.csv.records.Cell;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;

/** Turns the fields of {@link RegularRecords} into vectors, a column at a time. */
final class RegularCells {
  private enum Spelling {
    TEXT,
    INTEGER,
    DECIMAL,
    DOUBLE,
    DATE,
    TIMESTAMP,
    ZONED_TIMESTAMP,
    OTHER
  }

  private final RegularRecords records;
  private final CellParser general;
  private final TextParser parser = new TextParser();
  private final Cell cell = new Cell();
  private final boolean emptyQuotesAreNull;
  private final boolean hasDateFormats;
  private final NullText nullText;
  private final Zone zone;
  private char[] chars = new char[64];

  RegularCells(RegularRecords records, CellParser general, CsvTable table, Workspace workspace) {
    this.records = records;
    this.general = general;
    zone = table.options.timeFormats.zone();
    emptyQuotesAreNull = table.emptyQuotesAreNull;
    hasDateFormats = !table.options.timeFormats.isEmpty();
    nullText = NullText.of(table.options, workspace);
  }

  private Spelling spelling(DataType type) {
    return switch (type.kind()) {
      case STRING -> Spelling.TEXT;
      case INT, BIGINT -> Spelling.INTEGER;
      case DECIMAL -> Storage.of(type) == Storage.INT64 ? Spelling.DECIMAL : Spelling.OTHER;
      case DOUBLE -> Spelling.DOUBLE;
      case DATE -> hasDateFormats ? Spelling.OTHER : Spelling.DATE;
      case TIMESTAMP, TIMESTAMP_NTZ ->
          hasDateFormats
              ? Spelling.OTHER
              : type.kind() == DataType.Kind.TIMESTAMP && !zone.isDefault()
                  ? Spelling.ZONED_TIMESTAMP
                  : Spelling.TIMESTAMP;
      default -> Spelling.OTHER;
    };
  }

  /** Fills a vector from one field of the batch, or returns false if a cell does not fit. */
  boolean fill(int field, int rows, CsvColumn column, Vector vector) {
    Spelling spelling = spelling(column.type());
    int width = vector.width();
    long to = vector.start(rows);
    for (int row = 0; row < rows; row++, to += width) {
      long start = records.start(row, field);
      long end = records.end(row, field);
      boolean quoted = Raw.getByte(start) == records.quote;
      if (quoted) {
        start++;
        end--;
      }
      int length = (int) (end - start);
      if (length == 0
          ? !quoted || spelling != Spelling.TEXT || emptyQuotesAreNull
          : nullText.matches(start, length)) {
        vector.setNull(row);
      } else if (spelling == Spelling.TEXT) {
        Views.point(to, start, quoted && records.hasDoubledQuotes ? undouble(start, end) : length);
      } else if (!readUsual(spelling, column, width, start, end, to)
          && !readAny(column, start, length, vector, row)) {
        return false;
      }
    }
    return true;
  }

  private boolean readUsual(
      Spelling spelling, CsvColumn column, int width, long start, long end, long to) {
    return switch (spelling) {
      case INTEGER -> UsualSpellings.integer(start, end, width, to);
      case DECIMAL ->
          UsualSpellings.decimal(start, end, column.decimalMark(), (DecimalType) column.type(), to);
      case DOUBLE -> UsualSpellings.floating(start, end, column.decimalMark(), parser, to);
      case DATE -> UsualSpellings.date(start, end, to);
      case TIMESTAMP -> UsualSpellings.timestamp(start, end, to);
      case ZONED_TIMESTAMP ->
          UsualSpellings.timestamp(start, end, to)
              && (Raw.getByte(end - 1) == 'Z' || zone.putInstant(to, Raw.getLong(to)));
      case TEXT, OTHER -> false;
    };
  }

  private boolean readAny(CsvColumn column, long start, int length, Vector vector, int row) {
    chars = chars.length < length ? new char[length] : chars;
    int count = 0;
    for (long at = start, end = start + length, next; at < end; at = next) {
      next = Utf8.next(at, end);
      count += Character.toChars(Utf8.codePoint(at, next), chars, count);
    }
    cell.show(chars, 0, count);
    if (!cell.trim()) {
      vector.setNull(row);
      return true;
    }
    return general.parse(column, cell, vector.values() + (long) row * vector.width());
  }

  /** Makes each pair of quotes one, where the text lies, and returns its new length. */
  private int undouble(long start, long end) {
    long to = start;
    for (long at = start; at < end; at++) {
      byte next = Raw.getByte(at);
      Raw.putByte(to++, next);
      at += next == records.quote ? 1 : 0;
    }
    return (int) (to - start);
  }
}
