package dev.weir.formats.csv;

import dev.weir.expressions.text.TextParser;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import dev.weir.vectors.Workspace;

/** Turns cells that are not text into values, for one thread. */
final class CellParser {
  final NumberText number = new NumberText();
  final DateText date;

  private final TextParser parser = new TextParser();
  private final CsvOptions options;
  private final Buffer text;
  private final Buffer unused;

  CellParser(CsvOptions options, Workspace workspace) {
    this.options = options;
    date = new DateText(options.dateFormats);
    text = workspace.buffer();
    unused = workspace.buffer();
  }

  private long scratch() {
    return text.ensure(Math.max(NumberText.LONGEST, DateText.LONGEST));
  }

  /** Returns whether a trimmed cell is a number that reading as one would not change. */
  boolean isNumber(Cell cell, char mark) {
    return number.read(cell, mark, scratch()) && !number.hasLeadingZero;
  }

  /** Returns the number last read. */
  double lastNumber() {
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

  /** Writes the value of a trimmed cell, or returns false if it is not one of the column. */
  boolean parse(CsvColumn column, Cell cell, long to) {
    DataType type = column.type();
    int length =
        switch (type.kind()) {
          case VOID -> -1;
          case DATE, TIMESTAMP, TIMESTAMP_NTZ -> dateText(column, cell);
          case BOOLEAN -> column.inferred() && !cell.isBoolean() ? -1 : ownText(cell);
          default -> numberText(column, cell);
        };
    return length >= 0 && parser.parse(type, text.address(), length, to);
  }

  private int dateText(CsvColumn column, Cell cell) {
    if (!date.read(cell, column.dateOrder(), scratch())) {
      return column.inferred() ? -1 : ownText(cell);
    }
    boolean losesTime =
        date.hasTime && column.inferred() && column.type().kind() == DataType.Kind.DATE;
    return losesTime || date.lacksCentury ? -1 : date.length;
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
