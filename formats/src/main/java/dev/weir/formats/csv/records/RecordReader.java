package dev.weir.formats.csv.records;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.files.OpenFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Iterator;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses a range of a file into records, and puts a place on errors. */
public final class RecordReader implements AutoCloseable {
  private static final Pattern PLAIN = Pattern.compile("[\\pL\\pN][\\pL\\pN ./:@_+-]*+(?<! )");

  /** Takes each field of a record, while it is in the parser's buffer. */
  public interface Fields {
    void accept(int index, Cell cell);
  }

  private static final int PARSER_BUFFER = 16 * 1024;

  private final OpenFile file;
  private final Encoded encoded;
  private final long start;
  private final Dialect dialect;
  private final TextInput text;
  private final Handler handler = new Handler();
  private final Iterator<Handler> records;
  private final @Nullable RecordRepair repair;
  private RecordRepair.Original original = new RecordRepair.Original("", false);
  private final Cell cell = new Cell();
  private Fields fields = (_, _) -> {};
  private long line;
  private int count;
  private long characters;
  private boolean blank;
  private boolean allQuoted = true;
  private boolean quotesPlainText;

  /** The range starts at a record. The file stays open when this is closed. */
  public RecordReader(OpenFile file, Encoded encoded, long start, long end, Dialect dialect) {
    this.file = file;
    this.encoded = encoded;
    this.start = start;
    this.dialect = dialect;
    try {
      text = new TextInput(encoded.bytes(file, start, end), encoded.charset(), encoded.gzip());
    } catch (IOException e) {
      throw new WeirException(
          ErrorCode.MALFORMED_FILE, file.file().path() + " is not valid gzip.", e);
    }
    repair = dialect.options().leniency.fails() ? null : new RecordRepair(text, dialect);
    records =
        RecordParser.records(
            repair == null ? text : repair,
            dialect,
            repair == null && dialect.options().comment != CsvOptions.NONE,
            handler);
  }

  /** Gives the next record's fields to a taker, or returns false if only empty lines are left. */
  public boolean next(Fields taker) {
    boolean found;
    do {
      found = nextLine(taker);
    } while (found && count == 0);
    return found;
  }

  /** Is like {@link #next}, but an empty line is a record of no fields. */
  public boolean nextLine(Fields taker) {
    fields = taker;
    try {
      if (!records.hasNext()) {
        return false;
      }
      records.next();
      original = repair == null ? original : repair.originals.remove();
      return true;
    } catch (CsvParseException | UncheckedIOException e) {
      throw explain(Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  public void skip(int recordCount) {
    int left = recordCount;
    while (left > 0 && next((_, _) -> {})) {
      left--;
    }
  }

  /** Returns the record as the file has it, if malformed records are no error. */
  public String text() {
    return original.text();
  }

  /** Returns whether the record's quotes were wrong, where that is no error. */
  public boolean isBroken() {
    return original.broken();
  }

  public int fieldCount() {
    return count;
  }

  /** Returns whether the record has nothing in it but separators, quotes and spaces. */
  public boolean isBlank() {
    return blank;
  }

  /** Returns whether every field so far has been quoted. */
  public boolean isAllQuoted() {
    return allQuoted;
  }

  /**
   * Returns whether, while every field was quoted, one had only letters, digits and such as need no
   * quotes.
   */
  public boolean quotesPlainText() {
    return quotesPlainText;
  }

  /** Returns the line at which the record starts, counted from the start of the range. */
  public long line() {
    return line;
  }

  /** Returns about how much text has been parsed. */
  public long characters() {
    return characters;
  }

  /** The parser wraps whatever is thrown beneath it. */
  private RuntimeException explain(Throwable cause) {
    return switch (cause) {
      case WeirException known -> known;
      case CharacterCodingException _ ->
          malformed(
              "the text is not valid "
                  + encoded.charset()
                  + ". Set the `encoding` option, as to windows-1252.");
      case IOException _ -> malformed("the gzip data is damaged or cut short.");
      case CsvParseException _ when String.valueOf(cause.getMessage()).contains("buffer size") ->
          tooLong(count + 1);
      case CsvParseException _ when String.valueOf(cause.getMessage()).contains("Unclosed") ->
          malformed("column " + (count + 1) + " has a quote that is never closed.");
      case CsvParseException _ ->
          malformed(
              "column "
                  + (count + 1)
                  + " goes on after its closing quote. Double a quote inside quotes,"
                  + " or set the `escape` or `quote` option.");
      case Error error -> throw error;
      case RuntimeException other -> other;
      default -> new IllegalStateException(cause);
    };
  }

  public WeirException tooLong(int column) {
    return error(
        ErrorCode.LIMIT_EXCEEDED,
        "column %d has a quote that is never closed, or is longer than the limit of %s."
            .formatted(column, Sizes.format(dialect.longestField())));
  }

  public WeirException malformed(String problem) {
    return error(ErrorCode.MALFORMED_FILE, problem);
  }

  public WeirException error(ErrorCode code, String problem) {
    return new WeirException(code, place() + ": " + problem);
  }

  /** Returns the file and line of the record. It may read the file, so it is only for errors. */
  public String place() {
    return file.file().path() + ", line " + (linesBefore() + line);
  }

  private long linesBefore() {
    long lines = 0;
    try (InputStream bytes = file.stream(encoded.start(), start)) {
      byte[] block = new byte[PARSER_BUFFER];
      byte last = 0;
      for (int size = bytes.read(block); size > 0; size = bytes.read(block)) {
        for (int at = 0; at < size; last = block[at++]) {
          lines += block[at] == '\r' || (block[at] == '\n' && last != '\r') ? 1 : 0;
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return lines;
  }

  @Override
  public void close() {
    try {
      text.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private final class Handler extends AbstractBaseCsvCallbackHandler<Handler> {
    @Override
    protected void handleBegin(long startingLine) {
      line = startingLine;
      count = 0;
      blank = true;
    }

    @Override
    protected void handleField(int index, char[] chars, int offset, int length, boolean quoted) {

      cell.show(chars, offset, length);
      cell.quoted = quoted;
      allQuoted &= quoted;
      quotesPlainText =
          quotesPlainText
              || (allQuoted && PLAIN.matcher(CharBuffer.wrap(chars, offset, length)).matches());
      blank = blank && cell.isBlank();
      characters += length + 1;
      count = index + 1;
      fields.accept(index, cell);
    }

    @Override
    protected Handler buildRecord() {
      return this;
    }
  }
}
