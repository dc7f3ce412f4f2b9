package dev.weir.planner.analysis;

import dev.weir.expressions.function.FunctionContext;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.expressions.function.registry.JavaFunction;
import dev.weir.planner.syntax.SqlFunction;
import dev.weir.planner.syntax.Statement;
import dev.weir.tables.Table;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** The tables that a query can name. */
public interface Catalog {
  /** Returns the session's context for built-in functions. */
  default FunctionContext functions() {
    return Functions.BUILT_IN;
  }

  /** Returns the view or table of this name, in any case, or null. */
  @Nullable Relation view(String name);

  /** Returns the names of the views and the tables. */
  Collection<String> viewNames();

  /** Returns the function that a caller registered under this name in lower case, or null. */
  default @Nullable JavaFunction function(String name) {
    return null;
  }

  /** Returns the function of CREATE FUNCTION that has this name in lower case, or null. */
  default @Nullable SqlFunction sqlFunction(String name) {
    return null;
  }

  /** Opens a path that appears in SQL text, or returns null if there is no such format. */
  @Nullable Table file(Statement.Files files);
}
