package dev.weir.planner.changes;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Literal;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.syntax.CatalogCommand;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.Term;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;

/**
 * Matches the rows of an INSERT to the columns of its table, whatever that is stored in.
 *
 * @param given tells the columns of the statement's query
 */
public record InsertedRows(
    Statement.Insert insert, List<Statement.Column> columns, Supplier<StructType> given) {
  /** Returns the table's column for each of the query's. */
  public List<String> targets() {
    if (insert.byName()) {
      return List.of(given.get().fieldNames());
    }
    Map<String, Term> fixed = fixed();
    return insert.columns() != null
        ? insert.columns()
        : columns.stream()
            .map(column -> column.field().name())
            .filter(name -> !fixed.containsKey(name))
            .toList();
  }

  /** Returns the values that PARTITION gives some columns, by their names in any case. */
  private Map<String, Term> fixed() {
    Map<String, Term> fixed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (CatalogCommand.PartitionValue key : insert.partition()) {
      if (key.value() != null) {
        fixed.put(key.column().last(), key.value());
      }
    }
    return fixed;
  }

  /** Returns a query with the table's columns and types, null where none is given. */
  public QueryTree cast() {
    return query(true);
  }

  /**
   * Returns a query with those of the table's columns that are given, in their own types. That is
   * for a table that has defaults, or that looks at what a cast would change.
   */
  public QueryTree named() {
    return query(false);
  }

  private QueryTree query(boolean casts) {
    Position position = insert.position();
    List<String> names = targets();
    Map<String, Term> values = fixed();
    StructType schema = new StructType(columns.stream().map(Statement.Column::field).toList());
    requireDistinct(Plans.joined(names, List.copyOf(values.keySet())), position);
    for (String name : names) {
      var _ = position.locate(() -> schema.fieldIndex(name));
      values.put(name, new Term.Name(List.of(name), position));
    }
    List<Term> items = new ArrayList<>();
    for (Statement.Column column : columns) {
      StructField field = column.field();
      if (casts || values.containsKey(field.name())) {
        Term value = values.getOrDefault(field.name(), NewValues.constant(Literal.NULL));
        value = insert.byName() ? Term.Apply.fieldsByName(value, field.dataType(), false) : value;
        items.add(
            new Term.Alias(
                casts
                    ? NewValues.fitted(
                        new Term.Cast(value, field.dataType(), false, position), column)
                    : value,
                field.name(),
                position));
      }
    }
    return new QueryTree.Select(
        new QueryTree.Aliased(requireNonNull(insert.query()), null, names, position), items, null);
  }

  /**
   * Returns rows that fail on a null or a string that their column cannot hold, for a table that
   * does not look.
   */
  public static QueryTree checked(QueryTree rows, List<Statement.Column> columns) {
    QueryTree checked = rows;
    for (Statement.Column column : columns) {
      String name = column.field().name();
      Term value = new Term.Name(List.of(name), Position.NONE);
      if (!column.field().nullable()) {
        checked =
            requiring(
                checked,
                NewValues.call("isnotnull", value),
                "The column `" + name + "` is NOT NULL, and was given a null.");
      }
      if (column.length() > 0) {
        checked =
            requiring(
                checked,
                NewValues.call(
                    "or",
                    NewValues.call("isnull", value),
                    NewValues.call(
                        "<=",
                        NewValues.call("length", value),
                        NewValues.constant(Literal.of(column.length())))),
                "The column `%s` holds strings of %d characters, and was given a longer one."
                    .formatted(name, column.length()));
      }
    }
    return checked;
  }

  /** Returns rows that fail with a message on one for which a condition is not true. */
  public static QueryTree requiring(QueryTree rows, Term condition, String message) {
    return new QueryTree.Where(
        rows,
        NewValues.call(
            "required rule",
            NewValues.call("<=>", condition, NewValues.constant(Literal.TRUE)),
            NewValues.constant(Literal.of(message))));
  }

  public static void requireDistinct(List<String> names, Position position) {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : names) {
      if (!seen.add(name)) {
        throw position.error(ErrorCode.INVALID_QUERY, "The column `" + name + "` is named twice.");
      }
    }
  }
}
