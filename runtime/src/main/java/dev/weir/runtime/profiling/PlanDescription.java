package dev.weir.runtime.profiling;

import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.relation.JoinInequality;
import dev.weir.expressions.relation.SortKey;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.Operation.Join.Strategy;
import dev.weir.planner.physical.PlanNode;
import dev.weir.planner.physical.Query;
import dev.weir.planner.syntax.Limits;
import dev.weir.profile.Operator;
import dev.weir.profile.Plan;
import dev.weir.profile.text.Units;
import dev.weir.runtime.graph.PipelineGraph;
import dev.weir.tables.ScanAccess;
import dev.weir.tables.Table;
import dev.weir.tables.TableIndex;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns a physical plan into a profile's operators, under the names that Spark's users know. */
public final class PlanDescription {
  /** Arguments are cut here, since a list of constants can run to megabytes. */
  private static final int LONGEST_ARGUMENTS = 4000;

  private final PlanNames names;
  private final List<Table.Extent> extents;
  private final Map<Integer, QueryProfile.JoinChoice> choices;

  /** Each after its inputs. */
  private final List<PlanNode> nodes = new ArrayList<>();

  private record Headline(String name, String arguments) {}

  PlanDescription(
      PlanNode root,
      PlanNames names,
      List<Table.Extent> extents,
      Map<Integer, QueryProfile.JoinChoice> choices) {
    this.names = names;
    this.extents = extents;
    this.choices = choices;
    visit(root, new HashSet<>());
  }

  /** Describes a query that has not run, constants and all. */
  public static Plan of(Query query) {
    return Limits.withinStack(() -> {
      List<Table.Extent> extents = query.tables().stream().map(Table::extent).toList();
      return new Plan(
          new PlanDescription(query.root(), new PlanNames(true), extents, Map.of())
              .operators(new PipelineGraph(query).stageNumbers(), _ -> Operator.Measured.NOTHING));
    });
  }

  private void visit(PlanNode node, Set<Integer> seen) {
    if (seen.add(node.id())) {
      for (PlanNode input : node.inputs().reversed()) {
        visit(input, seen);
      }
      names.meet(node, extent(node).files() > 0);
      nodes.add(node);
    }
  }

  /** Returns the nodes, each after its inputs. */
  List<PlanNode> nodes() {
    return nodes;
  }

  List<Operator> operators(
      Map<Integer, Integer> stages, Function<PlanNode, Operator.Measured> measures) {
    List<Operator> operators = new ArrayList<>();
    for (PlanNode node : nodes) {
      Headline headline = headline(node);
      operators.add(
          new Operator(
              node.id(),
              headline.name(),
              Units.cut(headline.arguments(), LONGEST_ARGUMENTS),
              IntStream.range(0, node.inputs().size()).mapToObj(at -> input(node, at)).toList(),
              names.columns(node),
              stages.getOrDefault(node.id(), 0),
              planned(node),
              measures.apply(node)));
    }
    return operators.reversed();
  }

  private Table.Extent extent(PlanNode node) {
    return node.operation() instanceof Operation.Scan scan
        ? extents.get(scan.table())
        : Table.Extent.NONE;
  }

  private Operator.Planned planned(PlanNode node) {
    Operation operation = node.operation();
    boolean distributes =
        switch (operation) {
          case Operation.Aggregate aggregate -> !aggregate.withinPartitions();
          case Operation.Exchange _, Operation.Sort _, Operation.Window _ -> true;
          case Operation.Source _,
              Operation.Streaming _,
              Operation.PartitionWise _,
              Operation.Limit _,
              Operation.Join _,
              Operation.Union _,
              Operation.Coalesce _,
              Operation.RequireUnique _ ->
              false;
        };
    return new Operator.Planned(
        node.estimatedRows(),
        node.reason(),
        node.notes(),
        operation instanceof Operation.Join join ? join.type().name() : "",
        operation instanceof Operation.Join join && join.strategy().isBroadcast(),
        distributes,
        operation instanceof Operation.Exchange exchange ? exchange.partitions() : 0,
        operation instanceof Operation.Scan scan
            ? scan.name()
            : operation instanceof Operation.Range ? "range" : "",
        extent(node).files(),
        extent(node).bytes());
  }

  private Operator.Input input(PlanNode node, int number) {
    PlanNode input = node.inputs().get(number);
    List<Integer> keys =
        switch (node.operation()) {
          case Operation.Join join ->
              join.keys().stream().map(key -> number == 0 ? key.left() : key.right()).toList();
          case Operation.Aggregate aggregate -> aggregate.keys();
          case Operation.Sort sort -> sort.keys().stream().map(SortKey::column).toList();
          default -> KeySampler.keysOf(node);
        };
    List<String> named = names.columns(input, keys);
    return new Operator.Input(
        input.id(),
        named,
        node.operation() instanceof Operation.Join join && !searchesIndex(node, join)
            ? exchange(choice(node, join), number == 0, named)
            : "");
  }

  private QueryProfile.JoinChoice choice(PlanNode node, Operation.Join join) {
    return choices.getOrDefault(
        node.id(), new QueryProfile.JoinChoice(join.strategy(), join.buildLeft()));
  }

  private static String exchange(QueryProfile.JoinChoice choice, boolean left, List<String> keys) {
    if (choice.strategy().isBroadcast()) {
      return left == choice.buildLeft() ? "BroadcastExchange" : "";
    }
    boolean distributes =
        choice.strategy() == Strategy.SHUFFLE || choice.strategy() == Strategy.SHUFFLE_HINTED;
    return keys.isEmpty() || !distributes
        ? ""
        : "Exchange " + partitioning("hashpartitioning", keys, 0);
  }

  private Headline headline(PlanNode node) {
    List<PlanNode> inputs = node.inputs();
    return switch (node.operation()) {
      case Operation.Scan scan ->
          new Headline("Scan", scan.name() + " " + names.columns(node) + through(scan.access()));
      case Operation.Range range ->
          new Headline(
              "Range", "(" + range.start() + ", " + range.end() + ", step=" + range.step() + ")");
      case Operation.Filter filter -> new Headline("Filter", names.sql(filter.condition(), inputs));
      case Operation.Project project ->
          new Headline("Project", names.sql(project.expressions(), inputs).toString());
      case Operation.Generate generate ->
          new Headline(
              "Generate",
              (generate.outer() ? "explode_outer" : "explode")
                  + names.sql(
                      List.of(
                          new ColumnRef(
                              generate.column(),
                              "",
                              inputs.getFirst().schema().field(generate.column()).dataType(),
                              true)),
                      inputs));
      case Operation.Expand expand ->
          new Headline(
              "Expand",
              expand.projections().stream().map(row -> names.sql(row, inputs)).toList().toString());
      case Operation.Aggregate aggregate ->
          new Headline(
              "HashAggregate",
              "keys="
                  + names.columns(inputs.getFirst(), aggregate.keys())
                  + ", functions="
                  + aggregate.calls().stream().map(call -> names.sql(call, node)).toList()
                  + (aggregate.withinPartitions() ? ", within partitions" : ""));
      case Operation.Join join -> headline(node, join);
      case Operation.Sort sort when sort.limit() == Long.MAX_VALUE ->
          new Headline("Sort", names.order(node, sort.keys()).toString());
      case Operation.Sort sort ->
          new Headline("TopN", sort.limit() + " " + names.order(node, sort.keys()));
      case Operation.Limit limit ->
          new Headline(
              "Limit",
              (limit.limit() == Long.MAX_VALUE ? "all" : Long.toString(limit.limit()))
                  + (limit.offset() == 0 ? "" : ", offset " + limit.offset()));
      case Operation.Window window ->
          new Headline(
              "Window",
              window.calls().stream().map(call -> names.sql(call, node)).toList()
                  + ", partition="
                  + names.columns(node, window.partitionKeys())
                  + ", order="
                  + names.order(node, window.order())
                  + (window.rankLimit() == Long.MAX_VALUE ? "" : ", top " + window.rankLimit()));
      case Operation.Union _ -> new Headline("Union", "");
      case Operation.Exchange exchange -> new Headline("Exchange", partitioning(node, exchange));
      case Operation.Coalesce coalesce ->
          new Headline("Coalesce", Integer.toString(coalesce.partitions()));
      case Operation.SortWithinPartitions sort ->
          new Headline("Sort", names.order(node, sort.keys()) + ", within partitions");
      case Operation.MapPartitions _ ->
          new Headline("MapPartitions", names.columns(node).toString());
      case Operation.RequireUnique _ -> new Headline("RequireUniqueKeys", "");
    };
  }

  private static String through(ScanAccess access) {
    TableIndex index = access.index();
    return index == null
        ? ""
        : ", by "
            + (index.isKey() ? "" : "index ")
            + index.name()
            + switch (access.order()) {
              case ANY -> "";
              case ASCENDING -> " ascending";
              case DESCENDING -> " descending";
            };
  }

  private static boolean searchesIndex(PlanNode node, Operation.Join join) {
    return join.strategy() == Strategy.INDEXED
        && join.build(node).all().getFirst().operation() instanceof Operation.Scan scan
        && scan.access().index() != null;
  }

  private Headline headline(PlanNode node, Operation.Join join) {
    QueryProfile.JoinChoice choice = choice(node, join);
    boolean broadcast = choice.strategy().isBroadcast();
    Expression residual = join.residual();
    String rest =
        join.type()
            + (choice.buildLeft() ? ", BuildLeft" : ", BuildRight")
            + (residual == null ? "" : ", " + names.sql(residual, node.inputs()));
    if (!join.inequalities().isEmpty() && choice.strategy() != Strategy.MERGE) {
      rest =
          "range="
              + join.inequalities().stream().map(each -> text(node, each)).toList()
              + ", "
              + rest;
    }
    if (join.keys().isEmpty() && !join.inequalities().isEmpty()) {
      return new Headline(broadcast ? "BroadcastRangeJoin" : "ShuffledRangeJoin", rest);
    }
    if (join.keys().isEmpty()) {
      return new Headline(broadcast ? "BroadcastNestedLoopJoin" : "CartesianProduct", rest);
    }
    return new Headline(
        searchesIndex(node, join)
            ? "IndexJoin"
            : broadcast
                ? "BroadcastHashJoin"
                : choice.strategy() == Strategy.MERGE ? "SortMergeJoin" : "ShuffledHashJoin",
        input(node, 0).keys() + ", " + input(node, 1).keys() + ", " + rest);
  }

  private String text(PlanNode join, JoinInequality inequality) {
    return "%s %s%s %s"
        .formatted(
            names.columns(join.inputs().getFirst(), List.of(inequality.left().column())).getFirst(),
            inequality.leftIsLess() ? "<" : ">",
            inequality.strict() ? "" : "=",
            names
                .columns(join.inputs().getLast(), List.of(inequality.right().column()))
                .getFirst());
  }

  private String partitioning(PlanNode node, Operation.Exchange exchange) {
    List<String> keys = names.columns(node, exchange.columns());
    return switch (exchange.distribution()) {
      case HASH ->
          partitioning(
              keys.isEmpty() ? "RoundRobinPartitioning" : "hashpartitioning",
              keys,
              exchange.partitions());
      case RANGE ->
          partitioning(
              "rangepartitioning", names.order(node, exchange.keys()), exchange.partitions());
      case REBALANCE -> partitioning("rebalance", keys, exchange.partitions());
    };
  }

  private static String partitioning(String kind, List<String> keys, int partitions) {
    Stream<String> count =
        partitions == 0 ? Stream.empty() : Stream.of(Integer.toString(partitions));
    return Stream.concat(keys.stream(), count).collect(Collectors.joining(", ", kind + "(", ")"));
  }
}
