package dev.weir.core;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a caller's own code inside a query, so that what goes wrong in it fails that query alone.
 */
public final class UserCode {
  private static final ScopedValue<String> RUNNING = ScopedValue.newInstance();

  private UserCode() {}

  /**
   * Returns what some code gives.
   *
   * @param name what an error calls the code
   */
  public static <T extends @Nullable Object> T call(String name, Callable<T> code) {
    try {
      return ScopedValue.where(RUNNING, name).call(code::call);
    } catch (Throwable e) {
      throw failure(name, e);
    }
  }

  /**
   * Does work that calls a caller's code, and that passes whatever that throws to {@link #failure}.
   */
  public static <T> T within(String name, Supplier<T> work) {
    return ScopedValue.where(RUNNING, name).call(work::get);
  }

  /**
   * Returns {@code FUNCTION_FAILED}, unless the code only passed on an error that it met in Weir.
   */
  public static WeirException failure(String name, Throwable thrown) {
    return thrown instanceof WeirException known
        ? known
        : new WeirException(ErrorCode.FUNCTION_FAILED, name + " threw " + thrown, thrown);
  }

  /** Refuses to wait for an engine's workers from code that may be running on one of them. */
  public static void requireOutside(String action) {
    if (RUNNING.isBound()) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED,
          RUNNING.get() + " runs inside a query, and so cannot " + action + ".");
    }
  }

  /** Lets whatever a caller's code throws pass through a method that does not declare it. */
  public static <T extends @Nullable Object> T unchecked(Callable<T> code) {
    try {
      return code.call();
    } catch (Exception e) {
      throw new AssertionError(UserCode.<RuntimeException>rethrow(e));
    }
  }

  @SuppressWarnings("unchecked") // The cast is erased, which is the point.
  private static <E extends Exception> String rethrow(Exception thrown) throws E {
    throw (E) thrown;
  }
}
