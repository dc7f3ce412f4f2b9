package dev.weir.formats.csv.records;

import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Passes text on to the parser with no quote out of place, and keeps each record as it was. A
 * record goes on past its first line only if its quotes then come out right, so a stray one costs
 * one line.
 */
final class RecordRepair extends Reader {
  /** A record without its line end, and whether its quotes were wrong. */
  record Original(String text, boolean broken) {}

  private enum Quotes {
    SOUND,
    OPEN,
    BROKEN
  }

  /** Those that the parser has been given and has not yet made records of. */
  final Deque<Original> originals = new ArrayDeque<>();

  private final Dialect dialect;
  private final Deque<String> unread = new ArrayDeque<>();
  private final char[] block = new char[2048];
  private Reader source;
  private int blockStart;
  private int blockEnd;
  private String repaired = "";
  private int given;

  /** Where the last field that was looked at starts in its line. */
  private int fieldStart;

  RecordRepair(Reader source, Dialect dialect) {
    this.source = source;
    this.dialect = dialect;
  }

  /** Has the parser's next record be the first of a text. */
  void give(String text) throws IOException {
    source = new StringReader(text.isEmpty() ? "\n" : text);
    blockStart = blockEnd;
    unread.clear();
    nextRecord(false);
  }

  @Override
  public int read(char[] into, int offset, int length) throws IOException {
    if (given == repaired.length() && !nextRecord(true)) {
      return -1;
    }
    int count = Math.min(length, repaired.length() - given);
    repaired.getChars(given, given + count, into, offset);
    given += count;
    return count;
  }

  private boolean nextRecord(boolean skipsComments) throws IOException {
    String first;
    do {
      first = nextLine();
    } while (first != null && skipsComments && first.charAt(0) == dialect.options().comment);
    if (first == null) {
      return false;
    }
    Quotes quotes = follow(first, 0, false);
    List<String> rest = new ArrayList<>();
    long size = first.length();
    for (String line;
        quotes == Quotes.OPEN && size <= dialect.longestField() && (line = nextLine()) != null;
        size += line.length()) {
      rest.add(line);
      quotes = follow(line, 0, true);
    }
    boolean broken = quotes != Quotes.SOUND;
    if (broken) {
      rest.reversed().forEach(unread::addFirst);
    }
    String text = withoutEnd(broken || rest.isEmpty() ? first : first + String.join("", rest));
    originals.add(new Original(text, broken));
    repaired = (broken ? repair(text) : text) + "\n";
    given = 0;
    return true;
  }

  /**
   * As in Spark, a field with text after its closing quote stands as it is up to the next
   * separator, and one whose quote never closes is the rest of the line.
   */
  private String repair(String line) {
    StringBuilder sound = new StringBuilder();
    int from = 0;
    for (Quotes quotes; (quotes = follow(line, from, false)) != Quotes.SOUND; ) {
      sound.append(line, from, fieldStart);
      int inside = skipPadding(line, fieldStart) + 1;
      int end =
          quotes == Quotes.OPEN
              ? -1
              : line.indexOf(dialect.separator(), closingQuote(line, inside));
      if (end < 0) {
        return sound + quoted(line.substring(quotes == Quotes.OPEN ? inside : fieldStart));
      }
      sound.append(quoted(line.substring(fieldStart, end))).append(dialect.separator());
      from = end + dialect.separator().length();
    }
    return sound.append(line, from, line.length()).toString();
  }

  private String quoted(String field) {
    String quote = String.valueOf(dialect.options().quote);
    String escape = String.valueOf(dialect.options().escape);
    return quote + field.replace(escape, escape + escape).replace(quote, quote + quote) + quote;
  }

  private static String withoutEnd(String line) {
    return line.substring(
        0,
        line.length()
            - (line.endsWith("\r\n") ? 2 : line.endsWith("\n") || line.endsWith("\r") ? 1 : 0));
  }

  /** Follows the quotes through a line, which may start within some. */
  private Quotes follow(String whole, int from, boolean startsQuoted) {
    String line = withoutEnd(whole);
    char quote = dialect.options().quote;
    boolean quoted = startsQuoted;
    for (int at = from; ; at += dialect.separator().length(), quoted = false) {
      fieldStart = at;
      int first = quoted ? at : skipPadding(line, at);
      if (!quoted && (first == line.length() || line.charAt(first) != quote)) {
        at = line.indexOf(dialect.separator(), at);
        if (at < 0) {
          return Quotes.SOUND;
        }
        continue;
      }
      int close = closingQuote(line, quoted ? first : first + 1);
      if (close < 0) {
        return Quotes.OPEN;
      }
      at = skipPadding(line, close + 1);
      if (!line.startsWith(dialect.separator(), at)) {
        return at == line.length() ? Quotes.SOUND : Quotes.BROKEN;
      }
    }
  }

  private int skipPadding(String line, int from) {
    int at = from;
    while (dialect.padded() && at < line.length() && line.charAt(at) == ' ') {
      at++;
    }
    return at;
  }

  private int closingQuote(String line, int from) {
    char quote = dialect.options().quote;
    for (int at = from; at < line.length(); at++) {
      if (line.charAt(at) == dialect.options().escape
          || (line.charAt(at) == quote && at + 1 < line.length() && line.charAt(at + 1) == quote)) {
        at++;
      } else if (line.charAt(at) == quote) {
        return at;
      }
    }
    return -1;
  }

  /** Returns the next line with its end, or null. */
  private @Nullable String nextLine() throws IOException {
    if (!unread.isEmpty()) {
      return unread.removeFirst();
    }
    StringBuilder line = new StringBuilder();
    for (char last = 0; last != '\n' && fill() && (last != '\r' || block[blockStart] == '\n'); ) {
      int start = blockStart;
      do {
        last = block[blockStart++];
      } while (blockStart < blockEnd && last != '\n' && last != '\r');
      if (line.append(block, start, blockStart - start).length() > dialect.longestField()) {
        throw new WeirException(
            ErrorCode.LIMIT_EXCEEDED,
            "A line of CSV is longer than the limit of "
                + Sizes.format(dialect.longestField())
                + ".");
      }
    }
    return line.isEmpty() ? null : line.toString();
  }

  private boolean fill() throws IOException {
    if (blockStart == blockEnd) {
      blockStart = 0;
      blockEnd = Math.max(0, source.read(block));
    }
    return blockStart < blockEnd;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
