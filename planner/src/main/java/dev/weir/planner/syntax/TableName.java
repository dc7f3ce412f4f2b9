package dev.weir.planner.syntax;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.SqlText;
import java.util.List;

/**
 * The name of a table, view or schema as it was written: {@code t}, {@code sales.t}, or a format
 * and a path.
 */
public record TableName(List<String> parts, Position position) {
  /** The schema that is always there. */
  public static final String DEFAULT_SCHEMA = "default";

  /** What Spark calls its own catalog, and so what may stand before a schema. */
  public static final String CATALOG = "spark_catalog";

  public static TableName of(String... parts) {
    return new TableName(List.of(parts), Position.NONE);
  }

  public String last() {
    return parts.getLast();
  }

  public boolean isQualified() {
    return parts.size() > 1;
  }

  /** Returns an error at the name, which takes the place of any {@code %s} in the message. */
  public WeirException error(ErrorCode code, String message) {
    return position.error(code, message.replace("%s", SqlText.shorten(toString())));
  }

  @Override
  public String toString() {
    return String.join(".", parts);
  }
}
