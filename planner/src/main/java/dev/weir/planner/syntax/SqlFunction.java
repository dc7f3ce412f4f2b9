package dev.weir.planner.syntax;

import dev.weir.expressions.time.Zone;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function of CREATE FUNCTION. Each call is replaced by its body.
 *
 * @param name in lower case
 * @param temporary whether it belongs to one session, and not to the engine
 * @param text the statement that defined it
 * @param zone that of the session that made it, in which its body computes
 * @param context the schema of the tables that its body names with none, or null for the caller's
 */
public record SqlFunction(
    String name,
    boolean temporary,
    List<Parameter> parameters,
    Body body,
    String comment,
    String text,
    Zone zone,
    @Nullable String context) {
  /** Before a name, passes over a temporary function that has it. */
  public static final String LASTING = "default.";

  /** Returns a name under which no temporary function is found. */
  public static String lasting(String name) {
    return name.startsWith(LASTING) ? name : LASTING + name;
  }

  public SqlFunction in(Zone otherZone, @Nullable String otherContext) {
    return new SqlFunction(
        name, temporary, parameters, body, comment, text, otherZone, otherContext);
  }

  /** One parameter, with the value that it has if a call leaves it out. */
  public record Parameter(String name, DataType type, @Nullable Term otherwise) {}

  /** What it gives. A type or columns that were not declared are those of the body. */
  public sealed interface Body {}

  public record Value(Term term, @Nullable DataType type) implements Body {}

  public record Rows(QueryTree query, @Nullable StructType columns) implements Body {}

  /** Returns the name that Spark shows. */
  public String fullName() {
    return temporary ? name : "spark_catalog.default." + name;
  }
}
