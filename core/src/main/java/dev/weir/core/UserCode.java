package dev.weir.core;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.concurrent.Callable;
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
   * @throws WeirException {@code FUNCTION_FAILED}, or one that the code met in Weir
   */
  public static <T extends @Nullable Object> T call(String name, Callable<T> code) {
    try {
      return ScopedValue.where(RUNNING, name).call(code::call);
    } catch (WeirException | OutOfMemoryError e) {
      throw e;
    } catch (Throwable e) {
      throw new WeirException(ErrorCode.FUNCTION_FAILED, name + " threw " + e, e);
    }
  }

  /** Refuses to wait for an engine's workers from code that may be running on one of them. */
  public static void requireOutside(String action) {
    if (RUNNING.isBound()) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED,
          RUNNING.get() + " runs inside a query, and so cannot " + action + ".");
    }
  }
}
