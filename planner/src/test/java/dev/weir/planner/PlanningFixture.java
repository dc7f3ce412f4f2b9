package dev.weir.planner;

import dev.weir.core.Settings;
import dev.weir.expressions.Expression;
import dev.weir.expressions.eval.Constants;
import dev.weir.memory.MemoryPool;
import dev.weir.planner.analysis.Catalog;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.PlanNode;
import dev.weir.planner.physical.Query;
import dev.weir.planner.sql.Sql;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.tables.Table;
import dev.weir.types.StructType;
import dev.weir.vectors.stream.BatchSource;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * Plans SQL over two tables that are never read: {@code big(k, v, s)} and {@code small(k, name)}.
 */
abstract class PlanningFixture implements Catalog {
  private MemoryPool pool;
  private Planner planner;
  Settings settings = Settings.DEFAULTS;

  private record Unread(String name, StructType schema, long estimatedRows) implements Table {
    @Override
    public BatchSource scan(List<Integer> columns, List<Expression> filters) {
      throw new AssertionError("The planner reads no data.");
    }
  }

  @BeforeEach
  void open() {
    pool = new MemoryPool(16 << 20);
    planner = new Planner(Constants.of(pool));
  }

  @AfterEach
  void close() {
    pool.close();
  }

  @Override
  public Relation view(List<String> parts) {
    String name = String.join(".", parts);
    Table table =
        switch (name) {
          case "big" ->
              new Unread(name, Sql.schema("k INT, v BIGINT NOT NULL, s STRING"), 10_000_000);
          case "small" -> new Unread(name, Sql.schema("k INT NOT NULL, name STRING"), 100);
          default -> null;
        };
    return table == null ? null : planner.analyze(new QueryTree.Stored(table), this);
  }

  @Override
  public Collection<String> viewNames() {
    return List.of("big", "small");
  }

  @Override
  public Table file(Statement.Files files) {
    return null;
  }

  Relation analyze(String sql) {
    return planner.analyze(((Statement.Rows) Sql.script(sql).getFirst()).query(), this);
  }

  Query plan(String sql) {
    return planner.plan(analyze(sql), settings);
  }

  /** Returns the plan on one line, without its projections. */
  String shape(String sql) {
    return shape(plan(sql).root());
  }

  private static String shape(PlanNode node) {
    String inputs =
        node.inputs().stream().map(PlanningFixture::shape).collect(Collectors.joining(", "));
    return switch (node.operation()) {
      case Operation.Project _ -> inputs;
      case Operation.Scan scan -> scan.name() + Arrays.toString(node.schema().fieldNames());
      case Operation.Filter filter -> inputs + " where " + filter.condition().sql();
      case Operation.Sort sort ->
          (sort.limit() == Long.MAX_VALUE ? "Sort(" : "Top" + sort.limit() + "(") + inputs + ")";
      case Operation.Join join ->
          "%s %s %s on %d%s(%s)"
              .formatted(
                  join.type(),
                  join.strategy(),
                  join.buildLeft() ? "left" : "right",
                  join.keys().size(),
                  join.residual() == null ? "" : " if " + join.residual().sql(),
                  inputs);
      default -> node.operation().getClass().getSimpleName() + "(" + inputs + ")";
    };
  }
}
