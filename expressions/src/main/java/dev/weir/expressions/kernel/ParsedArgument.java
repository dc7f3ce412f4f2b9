package dev.weir.expressions.kernel;

import dev.weir.core.Cancellation;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What was made of a string argument, such as a pattern. It is made again when that changes. */
public final class ParsedArgument<T> {
  /** Compiling a pattern cannot be cancelled, and takes tens of milliseconds at this length. */
  private static final int LONGEST_PATTERN = 250_000;

  /** What is made of a shorter argument is about as large as any evaluator, and is not counted. */
  private static final int SHORT = 128;

  private final Function<String, T> maker;
  private final boolean isPattern;
  private final Buffer source;
  private final Cancellation cancellation;
  private @Nullable T made;
  private long heapBytes;

  private ParsedArgument(Workspace workspace, Function<String, T> maker, boolean isPattern) {
    this.maker = maker;
    this.isPattern = isPattern;
    source = workspace.buffer();
    cancellation = workspace.cancellation();
  }

  /** Takes a maker that compiles its argument, perhaps to an object for each character. */
  public static <T> ParsedArgument<T> pattern(Workspace workspace, Function<String, T> maker) {
    return new ParsedArgument<>(workspace, maker, true);
  }

  /** Takes a maker whose result is about as large as its argument. */
  public static <T> ParsedArgument<T> text(Workspace workspace, Function<String, T> maker) {
    return new ParsedArgument<>(workspace, maker, false);
  }

  public T of(long view) {
    if (made != null && Views.equal(view, source.address())) {
      return made;
    }
    made = null;
    if (Views.length(view) > SHORT) {
      allowFor(Views.length(view));
    }
    long copy = source.ensure((long) Views.BYTES + Views.length(view));
    Raw.copy(Views.data(view), copy + Views.BYTES, Views.length(view));
    Views.point(copy, copy + Views.BYTES, Views.length(view));
    made = maker.apply(Views.toText(view));
    return made;
  }

  private void allowFor(int length) {
    cancellation.check();
    if (isPattern && length > LONGEST_PATTERN) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED,
          "A pattern of " + length + " bytes is past the limit of 250,000.");
    }
    Chars.checkLength(length);
    long needed = (isPattern ? 64L : 6L) * length;
    if (needed > heapBytes) {
      cancellation.heap().take(needed - heapBytes, "A long pattern or argument");
      heapBytes = needed;
    }
  }
}
