package dev.weir.formats.csv.records;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.BufferedReader;
import java.io.Reader;
import java.util.Iterator;

/** Sets the library's parser to a dialect. */
final class RecordParser {
  private static final int BUFFER = 16 * 1024;
  private static final int LEAST_READ = 64;

  private RecordParser() {}

  /** Returns an iterator that gives a handler the fields of each record in turn. */
  static <T> Iterator<T> records(
      Reader text, Dialect dialect, boolean comments, AbstractBaseCsvCallbackHandler<T> handler) {
    CsvOptions options = dialect.options();
    Reader input = options.escape == CsvOptions.NONE ? text : new EscapeInput(text, dialect);
    return CsvReader.builder()
        .fieldSeparator(dialect.separator())
        .quoteCharacter(options.quote)
        .commentStrategy(comments ? CommentStrategy.SKIP : CommentStrategy.NONE)
        .commentCharacter(options.comment)
        .trimWhitespacesAroundQuotes(dialect.padded())
        .allowUnclosedQuote(false)
        .skipEmptyLines(false)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .maxBufferSize(dialect.longestField() + BUFFER)
        // The parser may ask for one character, where a surrogate pair or an escape needs two.
        .build(handler, new BufferedReader(input, LEAST_READ))
        .iterator();
  }
}
