package dev.weir.planner.analysis;

import dev.weir.core.Planning;
import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Rewrite;
import dev.weir.planner.scope.Deferred;
import dev.weir.planner.scope.Field;
import dev.weir.planner.scope.Scope;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.Term;
import dev.weir.tables.ReadFromFiles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The hidden column {@code _metadata}, which a scan of files gains only if a clause above it asks.
 *
 * @param beside the ids of the columns of the table that was named, or none
 * @param required whether rows that come from no file are an error, and not null
 */
record FileColumns(
    ColumnRef column, Set<Integer> beside, boolean required, Position position, ColumnIds ids)
    implements Deferred.Step {
  static final String FILE_NAME = "input_file_name";
  private static final String NAME = "_metadata";

  /** Reads a name as {@code [table.]_metadata[.field]}, or returns null if it is not that. */
  static @Nullable Expression metadata(Term term, TermResolver resolver) {
    if (!(term instanceof Term.Name(List<String> parts, Position position))) {
      return null;
    }
    int at = parts.getFirst().equalsIgnoreCase(NAME) ? 0 : 1;
    Scope scope = resolver.clause().scope();
    if (at == parts.size()
        || !parts.get(at).equalsIgnoreCase(NAME)
        || !scope.hasTable(parts.subList(0, at))) {
      return null;
    }
    Set<Integer> beside =
        at == 0
            ? Set.of()
            : Plans.ids(
                scope.expand(new Term.Star(parts.subList(0, 1), position)).stream()
                    .map(Field::column)
                    .toList());
    return Structs.fields(
        column(beside, true, position, resolver), parts.subList(at + 1, parts.size()), position);
  }

  /**
   * As in Spark, it is empty for a row from no file, and spells a local path with an empty host.
   */
  static Expression fileName(Position position, TermResolver resolver) {
    Expression path = Structs.field(column(Set.of(), false, position, resolver), "file_path");
    return Functions.call(
        Builtin.COALESCE,
        Functions.call("regexp_replace", path, Literal.of("^file:/(?!/)"), Literal.of("file:///")),
        Literal.of(""));
  }

  private static ColumnRef column(
      Set<Integer> beside, boolean required, Position position, TermResolver resolver) {
    ColumnIds ids = resolver.analyzer().ids();
    return resolver
        .clause()
        .deferred()
        .fileColumn(
            List.of(beside, required),
            () ->
                new FileColumns(
                    ids.column(NAME, ReadFromFiles.METADATA, true),
                    beside,
                    required,
                    position,
                    ids),
            FileColumns::column);
  }

  @Override
  public List<Expression> reads() {
    return List.of();
  }

  @Override
  public LogicalPlan over(LogicalPlan input, Rewrite rewrite) {
    LogicalPlan plan = add(input, column, beside);
    if (plan == null && required) {
      throw position.error(
          ErrorCode.UNKNOWN_COLUMN,
          "There is no column `_metadata`: only rows that come straight from files have it.");
    }
    return plan == null ? without(input, column) : plan;
  }

  private static LogicalPlan without(LogicalPlan plan, ColumnRef wanted) {
    return new LogicalPlan.Extend(plan, List.of(wanted), List.of(new Literal(null, wanted.type())));
  }

  /** Returns the same rows with the column, or null if they come from no file. */
  private @Nullable LogicalPlan add(LogicalPlan plan, ColumnRef wanted, Set<Integer> named) {
    Planning.step();
    return switch (plan) {
      case LogicalPlan.Scan scan ->
          scan.table() instanceof ReadFromFiles files
              ? new LogicalPlan.Scan(
                  files.withMetadata(), Plans.joined(scan.columns(), List.of(wanted)))
              : null;
      case LogicalPlan.Leaf _,
          LogicalPlan.Recursive _,
          LogicalPlan.Aggregate _,
          LogicalPlan.MapPartitions _ ->
          null;
      // With the column it is another plan, which no cache holds, and which must give the same
      // rows.
      case LogicalPlan.Cached cached ->
          cached.cache().isOff() ? add(cached.input(), wanted, named) : null;
      case LogicalPlan.Shared shared ->
          Plans.isRepeatable(shared) ? add(shared.input(), wanted, named) : null;
      case LogicalPlan.Unary step -> {
        LogicalPlan input = add(step.input(), wanted, named);
        yield input == null ? null : step.withInput(input);
      }
      case LogicalPlan.Union union -> add(union, wanted);
      case LogicalPlan.Join join -> add(join, wanted, named);
    };
  }

  private @Nullable LogicalPlan add(LogicalPlan.Union union, ColumnRef wanted) {
    List<LogicalPlan> inputs = new ArrayList<>();
    List<List<Expression>> values = new ArrayList<>();
    boolean found = false;
    for (LogicalPlan input : union.inputs()) {
      ColumnRef own = ids.columnFor(wanted);
      LogicalPlan added = add(input, own, Set.of());
      found |= added != null;
      values.add(Plans.joined(union.values().get(inputs.size()), List.of(own)));
      inputs.add(added == null ? without(input, own) : added);
    }
    return found
        ? new LogicalPlan.Union(inputs, Plans.joined(union.columns(), List.of(wanted)), values)
        : null;
  }

  private @Nullable LogicalPlan add(LogicalPlan.Join join, ColumnRef wanted, Set<Integer> named) {
    LogicalPlan left = isNamed(join.left(), named) ? add(join.left(), wanted, named) : null;
    LogicalPlan right =
        Plans.givesRight(join.type()) && isNamed(join.right(), named)
            ? add(join.right(), wanted, named)
            : null;
    if (left != null && right != null) {
      throw position.error(
          ErrorCode.AMBIGUOUS_COLUMN,
          "Both sides of a join read files. Say which is meant, as in t._metadata.file_path.");
    }
    return left == null && right == null
        ? null
        : join.withInputs(
            List.of(
                Objects.requireNonNullElse(left, join.left()),
                Objects.requireNonNullElse(right, join.right())));
  }

  private static boolean isNamed(LogicalPlan side, Set<Integer> named) {
    return named.isEmpty() || !Collections.disjoint(Plans.columnIds(side), named);
  }
}
