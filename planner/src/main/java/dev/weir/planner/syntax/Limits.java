package dev.weir.planner.syntax;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.function.Supplier;

/** The stated limits on the size of a query. */
public final class Limits {
  public static final int SQL_CHARACTERS = 16 << 20;
  public static final int NESTING = 500;
  public static final int COLUMNS = 10_000;

  /**
   * Operations stacked on one another. A nested query may be four: WHERE, SELECT, ORDER BY and
   * LIMIT.
   */
  public static final int STEPS = 4 * NESTING;

  /**
   * The parts of an expression, or the operations and columns of a plan. Reusing a part twice at
   * each of a few dozen levels would otherwise describe more than any memory holds.
   */
  public static final int PARTS = 1 << 21;

  /**
   * Consecutive filters, unions or added columns merge into one operation of up to this many. Each
   * merge copies it, so a longer chain goes on in another.
   */
  public static final int MERGED = 256;

  private static final int COPIED_COLUMNS = 100_000;

  private Limits() {}

  public static void checkNesting(int depth, Position position) {
    if (depth > NESTING) {
      throw position.error(ErrorCode.LIMIT_EXCEEDED, "The query nests more than 500 deep.");
    }
  }

  public static void checkSteps(int steps) {
    if (steps > STEPS) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED,
          "The query stacks more than 2,000 operations, each on the result of the one before.");
    }
  }

  public static void checkColumns(int columns) {
    if (columns > COLUMNS) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED,
          "A result of " + columns + " columns is past the limit of 10,000.");
    }
  }

  public static void checkParts(long parts) {
    if (parts > PARTS) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED,
          "With every reuse written out, the query has more than 2 million parts.");
    }
  }

  /** Nested copies double at each level, and copying is slow, so they are stopped early. */
  public static void checkCopy(int columns) {
    if (columns > COPIED_COLUMNS) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED,
          "A subquery that must be read twice has more than 100,000 columns in all its steps.");
    }
  }

  /** Runs a recursive step that changes nothing, on a thread whose stack may be unusually small. */
  public static <T> T withinStack(Supplier<T> step) {
    try {
      return step.get();
    } catch (StackOverflowError _) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED,
          "The query nests too deeply for this thread's stack. Flatten it, or raise -Xss.");
    }
  }
}
