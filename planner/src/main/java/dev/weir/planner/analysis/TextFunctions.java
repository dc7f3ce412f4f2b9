package dev.weir.planner.analysis;

import dev.weir.errors.WeirException;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlText;
import dev.weir.planner.sql.Sql;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.Term;
import dev.weir.types.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Settles the constants that the functions of JSON and CSV are given: a schema, as text, and a map
 * of options.
 */
record TextFunctions(TermResolver resolver) {
  private static final Set<String> READERS = Set.of("from_json", "from_csv");
  private static final Set<String> OTHERS =
      Set.of("to_json", "to_csv", "schema_of_json", "schema_of_csv");

  /**
   * Returns the arguments with a null of the schema's type in its place, and the options computed.
   */
  List<Expression> settle(Term.Apply call, List<Expression> given) {
    boolean reads = READERS.contains(call.function());
    if (!reads && !OTHERS.contains(call.function())) {
      return given;
    }
    List<Expression> arguments = new ArrayList<>(given);
    for (int at = 1; at < arguments.size(); at++) {
      Literal constant = resolver.constant(arguments.get(at), call.position());
      arguments.set(
          at,
          reads && at == 1 && constant.value() instanceof String schema
              ? new Literal(null, type(schema, call.position()))
              : constant);
    }
    return arguments;
  }

  /** Reads either a type or a list of columns. */
  private static DataType type(String schema, Position position) {
    try {
      return schema.matches("(?is)\\s*((array|map|struct)\\s*<.*|\\w+\\s*(\\(.*)?)")
          ? Sql.type(schema)
          : Sql.schema(schema);
    } catch (WeirException e) {
      throw position.error(
          e.code(), "In the schema '" + SqlText.shorten(schema) + "', " + e.detail());
    }
  }
}
