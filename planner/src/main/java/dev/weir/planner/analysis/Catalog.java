package dev.weir.planner.analysis;

import dev.weir.expressions.function.FunctionContext;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.expressions.function.registry.JavaFunction;
import dev.weir.planner.syntax.SqlFunction;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.TableName;
import dev.weir.tables.Table;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tables that a query can name. */
public interface Catalog {
  /** Returns the session's context for built-in functions. */
  default FunctionContext functions() {
    return Functions.BUILT_IN;
  }

  /** Returns the temporary view or the table in memory of this name, in any case, or null. */
  @Nullable Relation view(List<String> name);

  /**
   * Is like {@link #view} within a function that is not temporary. If that is stored, temporary
   * views mean nothing to it.
   *
   * @param context the schema of a name that has none
   * @param isNew whether the function is being created, when it is refused for naming one
   */
  default @Nullable Relation viewInFunction(List<String> name, String context, boolean isNew) {
    return view(name);
  }

  /**
   * Opens the table of files or the lasting view of this name, or returns null.
   *
   * @param options which version to read
   */
  default @Nullable Relation lasting(List<String> name, Map<String, String> options) {
    return null;
  }

  /** Returns the schema of the names that have none. */
  default String schema() {
    return TableName.DEFAULT_SCHEMA;
  }

  /** Returns the names of the views and the tables. */
  Collection<String> viewNames();

  /** Returns the function that a caller registered under this name in lower case, or null. */
  default @Nullable JavaFunction function(String name) {
    return null;
  }

  /**
   * Returns the function of CREATE FUNCTION that has this name in lower case, or null. The name may
   * start with {@link SqlFunction#LASTING}.
   */
  default @Nullable SqlFunction sqlFunction(String name) {
    return null;
  }

  /** Opens a path that appears in SQL text, or returns null if there is no such format. */
  @Nullable Table file(Statement.Files files);
}
