package dev.weir.expressions.kernel;

import dev.weir.core.Cancellation;
import dev.weir.core.HeapAccount;
import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What was made of the values of a string argument, such as patterns, so that each is made once.
 * When it has no room for another, it forgets them all.
 */
public final class ParsedArgument<T> {
  /** About what is made of a value, apart from what grows with its length. */
  public static final int USUAL_BYTES = 1024;

  /** Compiling a pattern cannot be cancelled, and takes tens of milliseconds at this length. */
  private static final int LONGEST_PATTERN = 250_000;

  /** What is made of a shorter argument is about as large as any evaluator, and is not counted. */
  private static final int SHORT = 128;

  private static final int BUCKETS = 256;
  private static final int MOST_ENTRIES = 1024;
  private static final long MOST_TEXT_BYTES = 64 * Sizes.KIB;

  /** Nor is this much heap for several values. */
  private static final long UNCOUNTED_BYTES = 128 * Sizes.KIB;

  /** A query that holds more heap than this takes none merely to save time. */
  private static final long MOST_QUERY_BYTES = HeapAccount.HEAP / 16;

  /** A value, by its place in {@link #texts}, and the next one in its bucket. */
  private record Entry<T>(long offset, int length, T made, @Nullable Entry<T> next) {}

  private final Function<String, T> maker;
  private final boolean isPattern;
  private final int entryBytes;
  private final Buffer texts;
  private final Cancellation cancellation;
  private final List<@Nullable Entry<T>> buckets =
      new ArrayList<>(Collections.nCopies(BUCKETS, null));
  private @Nullable Entry<T> latest;
  private int entries;
  private long textBytes;
  private long keptBytes;
  private long countedBytes;

  private ParsedArgument(
      Workspace workspace, Function<String, T> maker, boolean isPattern, int entryBytes) {
    this.maker = maker;
    this.isPattern = isPattern;
    this.entryBytes = entryBytes;
    texts = workspace.buffer();
    cancellation = workspace.cancellation();
  }

  /** Takes a maker that compiles its argument, perhaps to an object for each character. */
  public static <T> ParsedArgument<T> pattern(Workspace workspace, Function<String, T> maker) {
    return pattern(workspace, maker, USUAL_BYTES);
  }

  /** Takes one whose results have some bytes of heap, however short the argument. */
  public static <T> ParsedArgument<T> pattern(
      Workspace workspace, Function<String, T> maker, int bytes) {
    return new ParsedArgument<>(workspace, maker, true, bytes);
  }

  /** Takes a maker whose result is about as large as its argument. */
  public static <T> ParsedArgument<T> text(Workspace workspace, Function<String, T> maker) {
    return new ParsedArgument<>(workspace, maker, false, USUAL_BYTES);
  }

  public T of(long view) {
    Entry<T> entry = latest;
    return (entry != null && isOf(entry, view) ? entry : find(view)).made();
  }

  private boolean isOf(Entry<T> entry, long view) {
    return entry.length() == Views.length(view)
        && Utf8.same(Views.data(view), texts.address() + entry.offset(), entry.length());
  }

  private Entry<T> find(long view) {
    int bucket = (int) XxHash64.hash(Views.data(view), Views.length(view), 0) & (BUCKETS - 1);
    Entry<T> entry = buckets.get(bucket);
    while (entry != null && !isOf(entry, view)) {
      entry = entry.next();
    }
    latest = entry == null ? add(view, bucket) : entry;
    return latest;
  }

  private Entry<T> add(long view, int bucket) {
    int length = Views.length(view);
    long bytes = entryBytes + (isPattern ? 64L : 6L) * length;
    if (entries >= MOST_ENTRIES
        || textBytes + length > MOST_TEXT_BYTES
        || !tryToKeep(keptBytes + bytes)) {
      Collections.fill(buckets, null);
      entries = 0;
      latest = null;
      textBytes = 0;
      keptBytes = 0;
    }
    if (length > SHORT) {
      checkLong(length);
      count(keptBytes + bytes);
    }
    Entry<T> entry =
        new Entry<>(textBytes, length, maker.apply(Views.toText(view)), buckets.get(bucket));
    // Comparing reads a word at a time, and so past the end.
    Raw.copy(
        Views.data(view),
        texts.grow(textBytes + length + Long.BYTES, textBytes) + textBytes,
        length);
    buckets.set(bucket, entry);
    entries++;
    textBytes += length;
    keptBytes += bytes;
    return entry;
  }

  /** Returns whether it may keep this much heap in all. */
  private boolean tryToKeep(long bytes) {
    if (bytes <= Math.max(UNCOUNTED_BYTES, countedBytes)) {
      return true;
    }
    if (cancellation.heap().held() + bytes - countedBytes > MOST_QUERY_BYTES) {
      return false;
    }
    try {
      count(bytes);
      return true;
    } catch (WeirException _) {
      // Other queries hold the heap, and this one can do without.
      return false;
    }
  }

  private void checkLong(int length) {
    cancellation.check();
    if (isPattern && length > LONGEST_PATTERN) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED,
          "A pattern of " + length + " bytes is past the limit of 250,000.");
    }
    Chars.checkLength(length);
  }

  private void count(long bytes) {
    if (bytes > countedBytes) {
      cancellation.heap().take(bytes - countedBytes, "A long pattern or argument");
      countedBytes = bytes;
    }
  }
}
