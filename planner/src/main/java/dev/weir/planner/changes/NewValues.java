package dev.weir.planner.changes;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlText;
import dev.weir.planner.syntax.Modification.Assignment;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.Term;
import dev.weir.types.DataType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Works out the value that each column of a table gets from some assignments. */
public record NewValues(List<Statement.Column> columns, String alias) {
  /** An assignment, with the names that are left of its target. */
  private record Part(List<String> path, Assignment assignment) {
    Part inner() {
      return new Part(path.subList(1, path.size()), assignment);
    }

    WeirException error(ErrorCode code, String message) {
      return assignment
          .target()
          .position()
          .error(
              code,
              message.formatted(SqlText.shorten(String.join(".", assignment.target().parts()))));
    }
  }

  /**
   * Returns a value of each column's type. One that is not assigned stays as it is, or is null in a
   * new row.
   */
  List<Term> of(List<Assignment> assignments, boolean isNew) {
    StructType schema = new StructType(columns.stream().map(Statement.Column::field).toList());
    Map<Integer, List<Part>> byColumn =
        byField(
            schema,
            assignments.stream()
                .map(each -> new Part(unqualified(each.target().parts()), each))
                .toList());
    List<Term> values = new ArrayList<>();
    for (Statement.Column column : columns) {
      List<Part> parts = byColumn.getOrDefault(values.size(), List.of());
      DataType type = column.field().dataType();
      Term old =
          isNew
              ? constant(new Literal(null, type))
              : new Term.Name(List.of(alias, column.field().name()), Position.NONE);
      Term value = assigned(old, type, parts);
      values.add(
          parts.isEmpty() || column.length() == 0
              ? value
              : Term.Apply.once(List.of(value), fitted(value, column)));
    }
    return values;
  }

  private List<String> unqualified(List<String> path) {
    boolean isQualified =
        path.size() > 1
            && path.getFirst().equalsIgnoreCase(alias)
            && columns.stream()
                .anyMatch(column -> column.field().name().equalsIgnoreCase(path.get(1)));
    return isQualified ? path.subList(1, path.size()) : path;
  }

  private static Map<Integer, List<Part>> byField(StructType struct, List<Part> parts) {
    Map<Integer, List<Part>> found = new HashMap<>();
    for (Part part : parts) {
      int field =
          part.assignment()
              .target()
              .position()
              .locate(() -> struct.fieldIndex(part.path().getFirst()));
      found.computeIfAbsent(field, _ -> new ArrayList<>()).add(part.inner());
    }
    return found;
  }

  private static Term assigned(Term old, DataType type, List<Part> parts) {
    if (parts.isEmpty()) {
      return old;
    }
    Part last = parts.getLast();
    Position position = last.assignment().target().position();
    if (parts.stream().anyMatch(part -> part.path().isEmpty())) {
      if (parts.size() > 1) {
        throw last.error(ErrorCode.INVALID_QUERY, "`%s` is given two values.");
      }
      return new Term.Cast(
          Term.Apply.fieldsByName(last.assignment().value(), type, false), type, false, position);
    }
    if (!(type instanceof StructType struct)) {
      throw last.error(
          ErrorCode.TYPE_MISMATCH, "`%s` cannot be set, since only a struct has fields.");
    }
    Map<Integer, List<Part>> byField = byField(struct, parts);
    List<Term> fields = new ArrayList<>();
    for (StructField field : struct.fields()) {
      Term value =
          assigned(
              Term.Apply.field(old, field.name(), position),
              field.dataType(),
              byField.getOrDefault(fields.size(), List.of()));
      fields.add(new Term.Alias(value, field.name(), position));
    }
    return new Term.Cast(
        new Term.Apply(Term.Apply.STRUCT, fields, position), type, false, position);
  }

  /** As in Spark, spaces past a string's length are dropped, and a CHAR is padded. */
  public static Term fitted(Term value, Statement.Column column) {
    if (column.length() == 0) {
      return value;
    }
    Term length = constant(Literal.of(column.length()));
    Term fits = call("<=", call("length", call("rtrim", value)), length);
    return call(
        "if",
        fits,
        column.padded()
            ? call("rpad", value, length)
            : call("substring", value, constant(Literal.of(1)), length),
        value);
  }

  static Term constant(Literal value) {
    return new Term.Constant(value, Position.NONE);
  }

  static Term call(String function, Term... arguments) {
    return new Term.Apply(function, List.of(arguments), Position.NONE);
  }
}
