package dev.weir.formats.csv.cells;

import dev.weir.expressions.text.TextParser;
import dev.weir.formats.TimeFormats;
import dev.weir.formats.csv.records.Cell;
import dev.weir.formats.csv.records.CsvOptions;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import dev.weir.vectors.Workspace;

/** Turns cells that are not text into values, for one thread. */
public final class CellParser {
  final NumberText number = new NumberText();
  final DateText date = new DateText();

  private final TextParser parser;
  private final CsvOptions options;
  private final TimeFormats.Parser patterns;
  private final boolean allowsIso;
  private final Buffer text;
  private final Buffer unused;

  public CellParser(CsvOptions options, Workspace workspace) {
    this.options = options;
    parser = new TextParser(options.timeFormats.zone());
    patterns = options.timeFormats.parser();
    allowsIso = options.timeFormats.allowsIso();
    text = workspace.buffer();
    unused = workspace.buffer();
  }

  private long scratch() {
    return text.ensure(Math.max(NumberText.LONGEST, DateText.LONGEST));
  }

  /** Returns whether a trimmed cell is a number that reading as one would not change. */
  public boolean isNumber(Cell cell, char mark) {
    return number.read(cell, mark, scratch()) && !number.hasLeadingZero;
  }

  /** Returns the number last read. */
  public double lastNumber() {
    long value = unused.ensure(Double.BYTES);
    return parser.parseDouble(text.address(), number.length, value)
        ? Raw.getDouble(value)
        : Double.NaN;
  }

  /** Returns whether the number last read is an integer of this many bytes. */
  boolean numberFits(int width) {
    return parser.parseInteger(text.address(), number.length, width, unused.ensure(Long.BYTES));
  }

  /** Returns whether a trimmed cell is a day, or a time, that exists. */
  boolean isDate(Cell cell, DateText.Order order) {
    return date.read(cell, order, scratch())
        && parser.parseTimestamp(text.address(), date.length, true, unused.ensure(Long.BYTES));
  }

  /**
   * Returns whether a trimmed cell is in the pattern of {@code dateFormat} or {@code
   * timestampFormat}.
   */
  boolean isPatterned(Cell cell) {
    return !options.timeFormats.isEmpty()
        && patterns.parse(cell.toString(), DataType.Kind.DATE, unused.ensure(Long.BYTES));
  }

  /** Returns whether the cell last found to be in a pattern has a time of day. */
  boolean patternHasTime() {
    return patterns.hasTime();
  }

  /**
   * Returns whether the date last read, in no pattern, was a guess where the user had given one.
   */
  boolean defiesPattern(boolean forTimestamps) {
    return options.timeFormats.isSet(forTimestamps) && (date.isCustomary || !allowsIso);
  }

  /** Writes the value of a trimmed cell, or returns false if it is not one of the column. */
  public boolean parse(CsvColumn column, Cell cell, long to) {
    DataType type = column.type();
    if (!options.timeFormats.isEmpty()
        && TimeFormats.applyTo(type)
        && patterns.parse(cell.toString(), type.kind(), to)) {
      return !losesTime(column, patterns.hasTime());
    }
    int length =
        switch (type.kind()) {
          case VOID -> -1;
          case DATE, TIMESTAMP, TIMESTAMP_NTZ -> dateText(column, cell);
          case YEAR_MONTH_INTERVAL, DAY_TIME_INTERVAL, CALENDAR_INTERVAL -> ownText(cell);
          case BOOLEAN -> column.inferred() && !cell.isBoolean() ? -1 : ownText(cell);
          default -> numberText(column, cell);
        };
    return length >= 0 && parser.parse(type, text.address(), length, to);
  }

  private int dateText(CsvColumn column, Cell cell) {
    boolean isTimestamp = column.type().kind() != DataType.Kind.DATE;
    if (!date.read(cell, column.dateOrder(), scratch())) {
      return column.inferred() || options.timeFormats.isSet(isTimestamp) ? -1 : ownText(cell);
    }
    return losesTime(column, date.hasTime) || date.lacksCentury || defiesPattern(isTimestamp)
        ? -1
        : date.length;
  }

  private static boolean losesTime(CsvColumn column, boolean hasTime) {
    return hasTime && column.inferred() && column.type().kind() == DataType.Kind.DATE;
  }

  private int numberText(CsvColumn column, Cell cell) {
    if (!column.inferred()) {
      if (options.decimalMark.isEmpty()) {
        return ownText(cell);
      }
      return number.read(cell, column.decimalMark(), scratch()) ? number.length : -1;
    }
    boolean fits =
        isNumber(cell, column.decimalMark())
            && (column.grouped() || !number.hasGroups)
            && (column.signed() || !number.hasPlus)
            && switch (column.type().kind()) {
              case DOUBLE -> number.fitsDouble();
              case DECIMAL ->
                  !number.isScientific && number.scale <= ((DecimalType) column.type()).scale();
              default -> true;
            };
    return fits ? number.length : -1;
  }

  private int ownText(Cell cell) {
    return cell.encode(text.ensure(cell.encodedLength()));
  }
}
