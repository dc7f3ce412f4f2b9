package dev.weir.planner.analysis;

import dev.weir.core.NearMatch;
import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Parameter;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.function.registry.FunctionList;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.SqlFunction;
import dev.weir.planner.syntax.Term;
import dev.weir.tables.LiteralTable;
import dev.weir.tables.Table;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Analyses the steps that have no input. */
record Sources(Analyzer analyzer) {
  private ColumnIds ids() {
    return analyzer.ids();
  }

  Relation stored(Table table) {
    table.schema().fields().stream()
        .filter(field -> field.dataType().kind().isNested())
        .forEach(field -> Member.of(field.dataType()));
    List<ColumnRef> columns =
        table.schema().fields().stream()
            .map(field -> ids().column(field.name(), field.dataType(), field.nullable()))
            .toList();
    return Relation.of(new LogicalPlan.Scan(table, columns), columns, ids());
  }

  Relation oneRow() {
    return Relation.of(
        new LogicalPlan.Range(0, 1, 1, ids().column("id", DataTypes.LongType, false)),
        List.of(),
        ids());
  }

  Relation values(QueryTree.Rows values) {
    TermResolver resolver = resolver("in VALUES");
    List<List<Expression>> resolved =
        values.rows().stream().map(row -> row.stream().map(resolver::resolve).toList()).toList();
    List<DataType> types = SetOperations.commonTypes(resolved, "row", "VALUES", values.position());
    requireFieldsInOrder(resolved, types, values.position());
    List<List<Expression>> cast =
        resolved.stream()
            .map(row ->
                IntStream.range(0, types.size())
                    .mapToObj(at -> withQueryClock(Casts.cast(row.get(at), types.get(at))))
                    .toList())
            .toList();
    if (cast.stream()
        .flatMap(List::stream)
        .anyMatch(value -> Expressions.contains(value, Parameter.class::isInstance))) {
      return computed(values, cast, types);
    }
    boolean[] nullable = new boolean[types.size()];
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (List<Expression> expressions : cast) {
      List<Term> terms = values.rows().get(rows.size());
      @Nullable Object[] row = new Object[types.size()];
      for (int at = 0; at < row.length; at++) {
        row[at] = resolver.constant(expressions.get(at), terms.get(at).position()).value();
        nullable[at] |= row[at] == null;
      }
      rows.add(row);
    }
    List<StructField> fields =
        IntStream.range(0, types.size())
            .mapToObj(at -> new StructField(name(values, at), types.get(at), nullable[at]))
            .toList();
    return stored(new LiteralTable("values", new StructType(fields), rows));
  }

  /**
   * A cast of a word such as 'today' reads the clock, for which a prepared query has a parameter.
   */
  private Expression withQueryClock(Expression value) {
    if (!(value instanceof Call call)) {
      return value;
    }
    return call.is(Builtin.CURRENT_TIMESTAMP)
        ? analyzer.functions().resolve(Builtin.CURRENT_TIMESTAMP.sqlName(), List.of())
        : Expressions.mapArguments(call, this::withQueryClock);
  }

  private static String name(QueryTree.Rows values, int column) {
    return values.rows().getFirst().get(column) instanceof Term.Alias alias
        ? alias.name()
        : "col" + (column + 1);
  }

  /** Rows that have parameters cannot be computed until the query runs. */
  private Relation computed(
      QueryTree.Rows values, List<List<Expression>> rows, List<DataType> types) {
    List<ColumnRef> columns =
        IntStream.range(0, types.size())
            .mapToObj(at -> ids().column(name(values, at), types.get(at), true))
            .toList();
    return Relation.of(new LogicalPlan.Expand(oneRow().plan(), columns, rows), columns, ids());
  }

  /** Takes {@code range(end)} or {@code range(start, end[, step[, partitions]])}. */
  Relation function(QueryTree.TableFunction call) {
    if (Generation.isOne(call.name())) {
      Term.Apply generator = new Term.Apply(call.name(), call.arguments(), call.position());
      return Generation.view(
          oneRow(),
          new QueryTree.LateralView(new QueryTree.OneRow(), generator, false, null, null),
          analyzer);
    }
    SqlFunction defined = analyzer.sqlFunction(call.name());
    if (defined != null) {
      return new SqlFunctions(analyzer).table(defined, call);
    }
    if (call.name().matches("collations|sql_keywords|variant_\\w+")) {
      throw call.position()
          .error(
              ErrorCode.UNSUPPORTED, "The table function `" + call.name() + "` is not supported.");
    }
    if (!call.name().equals("range")) {
      throw call.position()
          .error(
              ErrorCode.UNKNOWN_FUNCTION,
              "There is no table function `"
                  + call.name()
                  + "`."
                  + NearMatch.suggest(call.name(), new TreeSet<>(FunctionList.TABLE_FUNCTIONS)));
    }
    TermResolver resolver = resolver("in range()");
    long[] numbers =
        call.arguments().stream()
            .mapToLong(term ->
                resolver.integer(
                    new Term.Cast(term, DataTypes.LongType, false, term.position()),
                    Long.MIN_VALUE,
                    Long.MAX_VALUE))
            .toArray();
    long step = numbers.length > 2 ? numbers[2] : 1;
    if (numbers.length < 1 || numbers.length > 4 || step == 0) {
      throw call.position()
          .error(
              ErrorCode.INVALID_ARGUMENT,
              "range() takes an end, or a start, an end and a step that is not 0.");
    }
    ColumnRef id = ids().column("id", DataTypes.LongType, false);
    boolean onlyEnd = numbers.length == 1;
    return Relation.of(
        new LogicalPlan.Range(onlyEnd ? 0 : numbers[0], numbers[onlyEnd ? 0 : 1], step, id),
        List.of(id),
        ids());
  }

  private TermResolver resolver(String clause) {
    return analyzer.resolver(List.of(), false, clause);
  }

  private static void requireFieldsInOrder(
      List<List<Expression>> rows, List<DataType> types, Position position) {
    for (List<Expression> row : rows) {
      for (int at = 0; at < row.size(); at++) {
        if (Coercion.areOutOfOrder(types.get(at), row.get(at).type())) {
          throw position.error(
              ErrorCode.TYPE_MISMATCH,
              "In this VALUES, column %d is both %s and %s, whose fields are in another order."
                  .formatted(at + 1, types.get(at), row.get(at).type()));
        }
      }
    }
  }
}
