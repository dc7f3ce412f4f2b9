package dev.weir.formats.json;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.Leniency;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.OpenFile;
import dev.weir.formats.files.TextFiles;
import dev.weir.formats.text.LineMorsel;
import dev.weir.formats.text.TextWindow;
import dev.weir.memory.Raw;
import dev.weir.vectors.Workspace;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the records of a morsel: its objects, and those of any array that is outermost. For one
 * thread.
 */
final class JsonRecords implements AutoCloseable {
  /** A token that is cut short by the window's end fails no further from it than this. */
  private static final int LONGEST_TOKEN = 16;

  /** What becomes of the records. */
  interface Taker {
    /** Takes the object that the cursor is at, or returns false if only some of it fits. */
    boolean take();

    /** Forgets what it had taken of the last record. */
    void undo();

    /** Is told the text of a malformed record, and whether some of it has been taken. */
    void malformed(long text, long length, boolean taken);
  }

  enum Outcome {
    RECORD,
    /** The next record is not all in memory, and the text may not move. */
    PAUSED,
    ENDED
  }

  /** Where it is within an outermost array. */
  private enum Place {
    OUTSIDE,
    AT_START,
    AFTER_RECORD
  }

  private final JsonCursor in;
  private final TextWindow window;
  private final boolean fails;

  /** Whether the option says that records span lines, or null if each file's first one is to. */
  private final @Nullable Boolean multiLine;

  /** Whether a record ends with its line, so that the next can be found after a malformed one. */
  private boolean byLine;

  private Place place = Place.OUTSIDE;
  private long start;

  JsonRecords(JsonCursor in, Leniency leniency, @Nullable Boolean multiLine, Workspace workspace) {
    this.in = in;
    in.checksText = true;
    window = new TextWindow(workspace);
    fails = leniency.fails();
    this.multiLine = multiLine;
  }

  void start(LineMorsel morsel) {
    place = Place.OUTSIDE;
    long first = window.start(morsel);
    moveTo(first);
    byLine = !fails && !(multiLine != null ? multiLine : morsel.start() == 0 && firstSpansLines());
    moveTo(first);
  }

  /**
   * Returns whether the text starts with a sound object, alone or in an array, over several lines.
   */
  private boolean firstSpansLines() {
    in.endsAtLine = false;
    in.depth = 0;
    long from = in.at;
    try {
      boolean inArray = in.peek() == '[';
      from = in.at;
      if (!inArray || in.enter(']')) {
        if (in.peek() != '{') {
          return false;
        }
        in.skip();
        if (inArray && in.more(']')) {
          var _ = in.peek();
        }
      }
    } catch (BadJson | WeirException _) {
      // Unless only the window's end stopped it, reading will meet the same fault.
      if (window.isLast() || in.at + LONGEST_TOKEN < in.end) {
        return false;
      }
    }
    return window.find(from, '\n', '\n') < in.at;
  }

  private void moveTo(long address) {
    in.at = address;
    in.end = window.end();
  }

  /** Readies the text for a batch, which moves that of the last. */
  void topUp() {
    moveTo(window.topUp(in.at));
  }

  /** Returns how much of the text that has been parsed may have become values. */
  long valueBytes() {
    return bytes() - in.nameBytes;
  }

  /** Returns how much text has been parsed. */
  long bytes() {
    return window.offset(in.at);
  }

  /**
   * Gives out the next record. Its strings stay in place until {@link #topUp}, or a call that lets
   * them move.
   */
  Outcome next(Taker taker, boolean mayMove) {
    while (true) {
      long before = in.at;
      Place was = place;
      long namesBefore = in.nameBytes;
      try {
        boolean found = find();
        if (found) {
          take(taker);
        }
        if (found || window.isLast()) {
          return found ? Outcome.RECORD : Outcome.ENDED;
        }
      } catch (BadJson e) {
        taker.undo();
        in.nameBytes = namesBefore;
        if ((window.isLast() || in.at + LONGEST_TOKEN < in.end) && recover(e, taker)) {
          return Outcome.RECORD;
        }
      }
      in.at = was == Place.OUTSIDE || !byLine ? afterSpace(before) : before;
      place = was;
      if (!mayMove) {
        return Outcome.PAUSED;
      }
      moveTo(window.refill(in.at));
    }
  }

  /** Moves to the next object, or returns false at the end of the text. */
  private boolean find() {
    long bracket = 0;
    while (true) {
      in.endsAtLine = byLine && place != Place.OUTSIDE;
      in.depth = place == Place.OUTSIDE ? 0 : 1;
      start = in.at;
      int next = in.peek();
      start = in.at;
      if (place == Place.OUTSIDE ? next == '[' : next == ']') {
        bracket = next == '[' ? in.at : 0;
        in.at++;
        place = place == Place.OUTSIDE ? Place.AT_START : Place.OUTSIDE;
        continue;
      } else if (place == Place.OUTSIDE && in.atEnd()) {
        return false;
      } else if (place == Place.AFTER_RECORD) {
        in.more(']');
        next = in.peek();
        start = in.at;
      }
      if (next != '{') {
        start = byLine && bracket != 0 ? bracket : start;
        throw next == '/' || next == ']' || (place != Place.OUTSIDE && in.at >= in.end)
            ? in.unexpected("an object")
            : new BadJson(
                "it is not an object. Weir reads one {...} on each line, or an array of them.");
      }
      in.endsAtLine = byLine;
      return true;
    }
  }

  private void take(Taker taker) {
    try {
      if (!taker.take()) {
        taker.malformed(start, in.at - start, true);
      }
    } catch (WeirException e) {
      throw e.code() == ErrorCode.LIMIT_EXCEEDED ? window.error(e.code(), start, e.detail()) : e;
    }
    place = place == Place.OUTSIDE ? place : Place.AFTER_RECORD;
  }

  /**
   * Passes the rest of the line, or with no lines of the object; or returns false if that is not
   * all in memory.
   */
  private boolean recover(BadJson problem, Taker taker) {
    if (fails) {
      throw window.error(
          ErrorCode.MALFORMED_FILE,
          Math.min(in.at, Math.max(start, in.end - 1)),
          String.valueOf(problem.getMessage()));
    }
    long end = byLine ? window.find(start, '\n', '\n') : objectEnd();
    if (end == in.end && !window.isLast()) {
      return false;
    }
    taker.malformed(
        start,
        end - start - (byLine && end > start && Raw.getByte(end - 1) == '\r' ? 1 : 0),
        false);
    in.at = end;
    place = byLine || end == in.end || place == Place.OUTSIDE ? Place.OUTSIDE : Place.AFTER_RECORD;
    return true;
  }

  /** Returns where a malformed record's braces balance, or else the end of the text. */
  private long objectEnd() {
    boolean quoted = false;
    long depth = 0;
    for (long at = start; at < in.end; at++) {
      byte next = Raw.getByte(at);
      at += quoted && next == '\\' ? 1 : 0;
      quoted = next != '\n' && (quoted ^ (next == '"'));
      depth += quoted ? 0 : next == '{' ? 1 : next == '}' ? -1 : 0;
      if (!quoted && next == '}' && depth <= 0) {
        return at + 1;
      }
    }
    return in.end;
  }

  WeirException error(ErrorCode code, String problem) {
    return window.error(code, start, problem);
  }

  /** Returns whether a file is JSON Lines in UTF-8, going by its first object. */
  static boolean hasLines(InputFile input) {
    try (OpenFile file = new OpenFile(input);
        InputStream text = new BufferedInputStream(LineMorsel.whole(input).open(file))) {
      TextFiles.takeMark(text);
      int next;
      do {
        next = text.read();
      } while (Character.isWhitespace(next));
      boolean quoted = false;
      for (long depth = next == '{' ? 1 : 0;
          depth > 0 && (next = text.read()) > 0 && next != '\n'; ) {
        if (next == '\\') {
          text.skipNBytes(1);
        }
        quoted ^= next == '"';
        depth += quoted ? 0 : next == '{' ? 1 : next == '}' ? -1 : 0;
        if (depth == 0) {
          return true;
        }
      }
      return false;
    } catch (IOException _) {
      // The error is left to the reading of its rows.
      return false;
    }
  }

  @Override
  public void close() {
    window.close();
  }

  /** The gap before a record need not be kept, however long it is. */
  private static long afterSpace(long from) {
    long at = from;
    while (" \t\r\n".indexOf(Raw.getByte(at)) >= 0) {
      at++;
    }
    return at;
  }
}
