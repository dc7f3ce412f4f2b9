package dev.weir.planner.syntax;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.function.Supplier;

/** A place in SQL text, counted from 1; {@link #NONE} for what was built with DataFrame calls. */
public record Position(int line, int column) {
  public static final Position NONE = new Position(0, 0);

  /** An error that names this place. */
  public WeirException error(ErrorCode code, String message) {
    return new WeirException(code, placed(message));
  }

  /** Returns whether an error names a place already. */
  public static boolean isPlaced(WeirException error) {
    return error.detail().matches("(?s)line \\d+, column \\d+: .*");
  }

  private String placed(String message) {
    return line == 0 ? message : "line " + line + ", column " + column + ": " + message;
  }

  /** Runs a step that knows nothing of SQL text, and adds this place to the error it may raise. */
  public <T> T locate(Supplier<T> step) {
    try {
      return step.get();
    } catch (WeirException e) {
      if (line == 0) {
        throw e;
      }
      throw new WeirException(e.code(), placed(e.detail()), e.getCause());
    }
  }
}
