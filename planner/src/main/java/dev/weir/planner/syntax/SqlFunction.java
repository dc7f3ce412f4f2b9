package dev.weir.planner.syntax;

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
 */
public record SqlFunction(
    String name,
    boolean temporary,
    List<Parameter> parameters,
    Body body,
    String comment,
    String text) {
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
