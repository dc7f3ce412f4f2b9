package dev.weir.expressions.kernel;

import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.decimal.WideInteger;
import dev.weir.expressions.text.TextFormatter;
import dev.weir.expressions.text.TextParser;
import dev.weir.expressions.time.Zone;
import dev.weir.memory.ByteHeap;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.vectors.NestedCursor;
import dev.weir.vectors.NestedWriter;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.nested.VectorBuilder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where a {@link Scalar} runs: its scratch space, the home of its strings, and why it failed. */
public final class Site {
  private static final long STEPS_BETWEEN_CHECKS = 1 << 16;

  /** A batch of values no longer than this takes little time, whatever is done to each byte. */
  private static final int SHORT_VALUE = 256;

  /** Heap up to this size is not counted, and is kept from batch to batch. */
  private static final long SMALL_HEAP = 32 * Sizes.KIB;

  /** A character of an argument and one of a result, each in an array that has room to grow. */
  private static final int HEAP_PER_CHARACTER = 6;

  private final Workspace workspace;
  private final ByteHeap heap;
  private final Zone zone;
  private final @Nullable Object attachment;
  private final WideInteger left = new WideInteger();
  private final WideInteger right = new WideInteger();
  private @Nullable TextParser parser;
  private @Nullable TextFormatter formatter;
  private @Nullable Chars chars;
  private StringBuilder text = new StringBuilder(0);
  private @Nullable NestedCursor cursor;
  private @Nullable NestedWriter writer;
  private @Nullable VectorBuilder elements;
  private long elementBytes;
  private int listStart;

  private long spent;
  private long heapBytes;
  private @Nullable ErrorCode failure = ErrorCode.ARITHMETIC_OVERFLOW;

  Site(Workspace workspace, ByteHeap heap, Zone zone, @Nullable Object attachment) {
    this.zone = zone;
    this.workspace = workspace;
    this.heap = heap;
    this.attachment = attachment;
  }

  /** Returns false, for an operation to return, and has the row raise this error. */
  public boolean fail(ErrorCode code) {
    failure = code;
    return false;
  }

  /** Returns false, for an operation to return, and has the row give null. */
  public boolean giveNull() {
    failure = null;
    return false;
  }

  /** Returns why the last operation had no result, or null if it gave a null. */
  public @Nullable ErrorCode takeFailure() {
    ErrorCode taken = failure;
    failure = ErrorCode.ARITHMETIC_OVERFLOW;
    return taken;
  }

  /** Returns what the function prepared from its constant arguments. */
  public <T> T attachment(Class<T> type) {
    return type.cast(Objects.requireNonNull(attachment));
  }

  /**
   * Returns what the function makes of a string argument, if its attachment is a {@link
   * ParsedArgument}.
   */
  public <T> T prepared(long view, Class<T> type) {
    ParsedArgument<?> prepared = attachment(ParsedArgument.class);
    return type.cast(prepared.of(view));
  }

  /**
   * Counts steps of work, each of a few nanoseconds, so that a long run of them can be cancelled.
   */
  public void spend(long steps) {
    spent += steps;
    if (spent > STEPS_BETWEEN_CHECKS) {
      spent = 0;
      workspace.cancellation().check();
    }
  }

  /**
   * Counts a pass over a value. Any number of rows may share a long one, so no size of batch bounds
   * that.
   */
  public void spendOn(long view) {
    if (Views.length(view) > SHORT_VALUE) {
      spend(Views.length(view));
    }
  }

  /**
   * Says that the row needs this much Java heap, which counts against the query until the batch
   * ends.
   */
  public void useHeap(long bytes) {
    if (bytes > SMALL_HEAP && bytes > heapBytes) {
      Chars.checkLength(bytes / HEAP_PER_CHARACTER);
      // Text grows a little at a time, so more is taken than was asked for.
      long more = bytes + bytes / 8 - heapBytes;
      workspace.cancellation().heap().take(more, "A function of a long value");
      heapBytes += more;
    }
  }

  /** Lets go of what long values made it keep on the heap. */
  void endBatch() {
    if (heapBytes > 0) {
      if (chars != null) {
        chars.release();
      }
      text = new StringBuilder(0);
      workspace.cancellation().heap().giveBack(heapBytes);
      heapBytes = 0;
    }
  }

  /** Returns a value as a Java object, whose heap is counted. */
  public Object read(DataType type, long address) {
    if (Storage.of(type) == Storage.VIEW) {
      useHeap(2 * Expressions.heapBytes(type, Views.length(address)));
    }
    return Values.read(type, address);
  }

  /** Returns a string's characters, valid until the next call. */
  public Chars chars(long view) {
    checkText(Views.length(view));
    if (chars == null) {
      chars = new Chars(workspace.cancellation());
    }
    return chars.decode(view);
  }

  /** Starts a string result whose length is not known ahead. */
  public StringBuilder startText() {
    text.setLength(0);
    return text;
  }

  /** Allows for text of this many characters on the heap, or refuses them if they are too many. */
  public void checkText(long length) {
    useHeap(HEAP_PER_CHARACTER * length);
  }

  /** Makes the text that was started the result, and returns true. */
  public boolean finishText(long out) {
    long to = startBytes(out, text.length());
    int seen = 0;
    for (int at = 0; at < text.length(); at++) {
      seen |= text.charAt(at);
      Raw.putByte(to + at, (byte) text.charAt(at));
    }
    if (seen >= 0x80) {
      Utf8.encode(text, startBytes(out, Utf8.encode(text, 0)));
    }
    return finishBytes(out);
  }

  /** Returns a cursor at the start of a nested value, good until the next call. */
  public NestedCursor open(long view) {
    if (cursor == null) {
      cursor = new NestedCursor(workspace);
    }
    return cursor.open(view);
  }

  /**
   * Starts an array as the result of an operation that a {@link ListMaker} runs, and returns its
   * elements.
   */
  public VectorBuilder startList() {
    listStart = Objects.requireNonNull(elements).size();
    return elements;
  }

  /** Refuses the array in hand once its elements alone are past the limit on a value. */
  public void checkListLength() {
    workspace.checkValueSize((Objects.requireNonNull(elements).size() - listStart) * elementBytes);
  }

  /**
   * Adds some elements for the caller to write, unless they are too many, and returns their
   * address.
   */
  public long addElements(long count) {
    workspace.checkValueSize(Math.min(count, 1L << 48) * elementBytes);
    return Objects.requireNonNull(elements).add((int) count);
  }

  void makeLists(VectorBuilder into) {
    elements = into;
    elementBytes = 1L + Storage.of(into.type()).width();
  }

  /** Makes the elements that were added since it was started the result, and returns true. */
  public boolean finishList(long out) {
    Raw.putLong(out, Spans.of(listStart, Objects.requireNonNull(elements).size() - listStart));
    return true;
  }

  /** Starts a nested result in row form. */
  public NestedWriter startNested() {
    if (writer == null) {
      writer = new NestedWriter(workspace);
    }
    return writer.truncate(0);
  }

  /** Makes the nested value that was started the result, and returns true. */
  public boolean finishNested(long out) {
    Objects.requireNonNull(writer).finish(out, heap);
    spendOn(out);
    return true;
  }

  /** Returns the zone of the call. */
  public Zone zone() {
    return zone;
  }

  public WideInteger left() {
    return left;
  }

  public WideInteger right() {
    return right;
  }

  public TextParser parser() {
    if (parser == null) {
      parser = new TextParser(zone);
    }
    return parser;
  }

  public TextFormatter formatter() {
    if (formatter == null) {
      formatter = new TextFormatter(zone);
    }
    return formatter;
  }

  /** Starts a string or binary result, and returns the address at which to write its bytes. */
  public long startBytes(long out, long length) {
    workspace.checkValueSize(length);
    if (length > SHORT_VALUE) {
      spend(length);
    }
    long outside = length > Views.INLINE ? heap.allocate(length) : 0;
    Raw.putLong(out, length);
    Raw.putLong(out + 8, outside);
    return Views.data(out);
  }

  /** Ends a result whose bytes have been written, and returns true. */
  public boolean finishBytes(long out) {
    if (Views.length(out) > Views.INLINE) {
      Views.point(out, Views.data(out), Views.length(out));
    }
    return true;
  }

  /** Writes a Java value, if there is one, as the result. For rare cases: the value is garbage. */
  public boolean put(long out, DataType type, @Nullable Object value) {
    if (value != null) {
      Values.write(type, value, out, heap);
    }
    return value != null;
  }
}
