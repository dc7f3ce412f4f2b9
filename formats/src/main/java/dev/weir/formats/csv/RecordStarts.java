package dev.weir.formats.csv;

import dev.weir.formats.csv.records.CsvOptions;
import dev.weir.formats.csv.records.Dialect;

/** Follows the quotes and line ends of text in which each ASCII character is its own byte. */
final class RecordStarts {
  static final int STATES = 8;

  /** The state before the first byte of a record. */
  static final int AT_RECORD = 6;

  private final int quote;
  private final int separator;
  private boolean quoted;
  private boolean mayOpen = true;
  private boolean afterLineEnd = true;
  private int recordsBefore;

  /** Starts at the beginning of a morsel. */
  RecordStarts(CsvMorsel morsel) {
    Dialect dialect = morsel.file().layout().dialect();
    quote = dialect.options().quote;
    separator = dialect.separator().charAt(0);
    recordsBefore = morsel.recordsBefore();
  }

  /** Starts below the header, in a {@link #state}. */
  RecordStarts(CsvFile file, int state) {
    this(CsvMorsel.whole(file));
    recordsBefore = 0;
    quoted = (state & 1) != 0;
    mayOpen = (state & 2) != 0;
    afterLineEnd = (state & 4) != 0;
  }

  /**
   * Returns all that it remembers of the text below the header, as a number below {@link #STATES}.
   */
  int state() {
    return quoted ? 1 : (mayOpen ? 2 : 0) | (afterLineEnd ? 4 : 0);
  }

  /** Returns whether a file's records can be told apart by its quotes and line ends alone. */
  static boolean canFollow(CsvFile file) {
    Dialect dialect = file.layout().dialect();
    CsvOptions options = dialect.options();
    return file.encoded().showsAscii()
        && dialect.separator().length() == 1
        && dialect.separator().charAt(0) < 0x80
        && !dialect.padded()
        && (options.quote < 0x80 || options.quote == CsvOptions.NONE)
        && options.escape == CsvOptions.NONE
        && options.comment == CsvOptions.NONE;
  }

  /** Returns whether a record below the header starts at this byte. */
  boolean step(int next) {
    boolean lineEnd = !quoted && (next == '\n' || next == '\r');
    boolean starts = afterLineEnd && !lineEnd;
    afterLineEnd = lineEnd;
    // A quote opens only at the start of a field.
    if (next == quote && (quoted || mayOpen)) {
      quoted = !quoted;
      // A doubled quote closes and opens again.
      mayOpen = true;
    } else {
      mayOpen = lineEnd || next == separator;
    }
    return starts && recordsBefore-- <= 0;
  }

  /** Returns whether the last line of the header has begun, if there is one. */
  boolean isPastTitles() {
    return recordsBefore <= 0;
  }

  /**
   * Returns whether the header has been passed, and no record has begun since the last line end.
   */
  boolean isBetweenRows() {
    return isPastTitles() && afterLineEnd;
  }
}
