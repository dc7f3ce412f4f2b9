package dev.weir.expressions.kernel;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.decimal.WideInteger;
import dev.weir.expressions.text.TextFormatter;
import dev.weir.expressions.text.TextParser;
import dev.weir.memory.ByteHeap;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.vectors.Values;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where a {@link Scalar} runs: its scratch space, the home of its strings, and why it failed. */
public final class Site {
  private final Workspace workspace;
  private final ByteHeap heap;
  private final @Nullable Object attachment;
  private final WideInteger left = new WideInteger();
  private final WideInteger right = new WideInteger();
  private @Nullable TextParser parser;
  private @Nullable TextFormatter formatter;
  private @Nullable ErrorCode failure = ErrorCode.ARITHMETIC_OVERFLOW;

  Site(Workspace workspace, ByteHeap heap, @Nullable Object attachment) {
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

  @Nullable ErrorCode takeFailure() {
    ErrorCode taken = failure;
    failure = ErrorCode.ARITHMETIC_OVERFLOW;
    return taken;
  }

  /** Returns what the function prepared from its constant arguments. */
  public <T> T attachment(Class<T> type) {
    return type.cast(Objects.requireNonNull(attachment));
  }

  public WideInteger left() {
    return left;
  }

  public WideInteger right() {
    return right;
  }

  public TextParser parser() {
    if (parser == null) {
      parser = new TextParser();
    }
    return parser;
  }

  public TextFormatter formatter() {
    if (formatter == null) {
      formatter = new TextFormatter();
    }
    return formatter;
  }

  /** Starts a string or binary result, and returns the address at which to write its bytes. */
  public long startBytes(long out, long length) {
    workspace.checkValueSize(length);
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
