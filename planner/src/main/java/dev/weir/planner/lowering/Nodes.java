package dev.weir.planner.lowering;

import dev.weir.core.Planning;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.relation.Distribution;
import dev.weir.expressions.relation.SortKey;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.Partitioning;
import dev.weir.planner.physical.PlanNode;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Views;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes the nodes of one physical plan. */
final class Nodes {
  private static final long BYTES_PER_COLUMN = 32;

  private static final int UNKNOWN_STRING_BYTES = 8;

  private final ColumnIds ids;
  private final Set<Integer> shared = new HashSet<>();
  private final Map<Integer, Double> lengths = new HashMap<>();
  private int count;

  Nodes(ColumnIds ids) {
    this.ids = ids;
  }

  /** Notes how long a table says that the strings of a column are. */
  void noteLength(int column, double bytes) {
    lengths.put(column, bytes);
  }

  /** Returns about how many bytes a string of a column has outside its view. */
  double outsideBytes(int column) {
    Double length = lengths.get(column);
    return length == null ? UNKNOWN_STRING_BYTES : length > Views.INLINE ? length : 0;
  }

  /**
   * Returns the columns that an operation compares, but for a join's, whose condition was checked.
   */
  private static List<Integer> keys(Operation operation) {
    return switch (operation) {
      case Operation.Aggregate aggregate -> aggregate.keys();
      case Operation.Exchange exchange -> exchange.columns();
      case Operation.Sort sort -> sort.keys().stream().map(SortKey::column).toList();
      case Operation.SortWithinPartitions sort ->
          sort.keys().stream().map(SortKey::column).toList();
      case Operation.Window window ->
          Stream.concat(
                  window.partitionKeys().stream(), window.order().stream().map(SortKey::column))
              .toList();
      default -> List.of();
    };
  }

  /** Makes a node with no known partitioning or order. */
  PlanNode node(Operation operation, List<PlanNode> inputs, List<StructField> fields, long rows) {
    return node(operation, inputs, fields, rows, Partitioning.UNKNOWN, List.of());
  }

  PlanNode node(
      Operation operation,
      List<PlanNode> inputs,
      List<StructField> fields,
      long rows,
      Partitioning partitioning,
      List<SortKey> order) {
    for (int key : keys(operation)) {
      StructField field = inputs.getFirst().schema().field(key);
      if (field.dataType().holds(DataType.Kind.MAP)) {
        throw new WeirException(
            ErrorCode.UNSUPPORTED,
            "Rows cannot be grouped, sorted or told apart by `"
                + field.name()
                + "`, since maps cannot be compared.");
      }
    }
    // Every node lists its columns, so a deep plan of wide rows takes their product.
    Planning.hold(BYTES_PER_COLUMN * fields.size());
    return new PlanNode(
        count++,
        operation,
        List.copyOf(inputs),
        new StructType(fields),
        rows,
        partitioning,
        List.copyOf(order),
        List.of(),
        "");
  }

  /** Makes a node with the columns of its input. */
  Lowered above(
      Lowered input,
      Operation operation,
      long rows,
      Partitioning partitioning,
      List<SortKey> order) {
    return input.with(
        node(operation, List.of(input.node()), input.fields(), rows, partitioning, order));
  }

  /** Sorts an input, unless it is in that order already. */
  Lowered sorted(Lowered input, List<SortKey> keys) {
    return SortKey.implies(input.node().order(), keys)
        ? input
        : above(
            input,
            new Operation.Sort(keys, Long.MAX_VALUE),
            input.rows(),
            Partitioning.UNKNOWN,
            keys);
  }

  /** Distributes an input by Spark's hash, unless it is certain to lie so already. */
  Lowered hashed(Lowered input, List<Integer> keys, int partitions) {
    Partitioning present = input.node().partitioning();
    boolean needless =
        present.certain()
            && present.kind() == Partitioning.Kind.HASH
            && (partitions == 0 || partitions == present.partitions())
            && present.keys().size() == keys.size()
            && IntStream.range(0, keys.size())
                .allMatch(at -> present.keys().get(at).contains(keys.get(at)));
    Operation exchange = new Operation.Exchange(Distribution.HASH, ascending(keys), partitions);
    return needless
        ? input
        : above(input, exchange, input.rows(), Partitioning.hash(keys, partitions), List.of());
  }

  /** Gives each input's rows in turn. A column is nullable if it is in any of them. */
  Lowered union(List<PlanNode> inputs, List<ColumnRef> columns, long rows) {
    List<StructField> fields = new ArrayList<>();
    for (ColumnRef column : columns) {
      int at = fields.size();
      fields.add(
          new StructField(
              column.name(),
              column.type(),
              inputs.stream().anyMatch(input -> input.schema().field(at).nullable())));
    }
    return new Lowered(node(new Operation.Union(), inputs, fields, rows), idsOf(columns));
  }

  /** Returns a boolean column with no nulls, which the logical plan does not have. */
  ColumnRef newFlag(String name) {
    return ids.column(name, DataTypes.BooleanType, false);
  }

  static List<SortKey> ascending(List<Integer> columns) {
    return columns.stream().map(column -> new SortKey(column, false, true)).toList();
  }

  static StructField field(ColumnRef column) {
    return new StructField(column.name(), column.type(), column.nullable());
  }

  /** Describes a column, given the ids of those that a condition has left with no nulls. */
  static StructField field(ColumnRef column, Set<Integer> notNull) {
    return new StructField(
        column.name(), column.type(), column.nullable() && !notNull.contains(column.index()));
  }

  /** Binds the keys of an order, leaving out any that repeats an earlier one. */
  static List<SortKey> sortKeys(List<LogicalPlan.Order> order, List<Integer> positions) {
    Map<Integer, SortKey> byColumn = new LinkedHashMap<>();
    for (int at = 0; at < order.size(); at++) {
      LogicalPlan.Order key = order.get(at);
      byColumn.putIfAbsent(
          positions.get(at), new SortKey(positions.get(at), key.descending(), key.nullsFirst()));
    }
    return List.copyOf(byColumn.values());
  }

  /** Says that a node has several users, so that none may merge it into its own work. */
  void share(PlanNode node) {
    shared.add(node.id());
  }

  static List<Integer> idsOf(List<ColumnRef> columns) {
    return columns.stream().map(ColumnRef::index).toList();
  }

  /**
   * An input cut down to what an operation holds.
   *
   * @param positions where each of the values that were asked for lies
   */
  record Prepared(Lowered input, List<Integer> positions) {}

  /** Keeps the wanted columns, and makes a column of each value that is not one already. */
  Prepared prepare(Lowered input, Set<Integer> wanted, List<Expression> values) {
    Set<Integer> kept =
        Plans.addIds(
            values.stream().filter(ColumnRef.class::isInstance).toList(), new HashSet<>(wanted));
    List<ColumnRef> columns = new ArrayList<>(input.columns(kept));
    List<Expression> expressions = new ArrayList<>(columns);
    Map<Expression, ColumnRef> computed = new HashMap<>();
    List<ColumnRef> holders = new ArrayList<>();
    for (Expression value : values) {
      ColumnRef holder = value instanceof ColumnRef column ? column : computed.get(value);
      if (holder == null) {
        holder = ids.columnFor(value);
        if (!Expressions.isVolatile(value)) {
          computed.put(value, holder);
        }
        columns.add(holder);
        expressions.add(value);
      }
      holders.add(holder);
    }
    Lowered projected = project(input, columns, expressions);
    return new Prepared(projected, holders.stream().map(projected::position).toList());
  }

  /** Gives exactly these columns, with no new node if the input does or can. */
  Lowered project(Lowered input, List<ColumnRef> columns, List<? extends Expression> values) {
    List<Expression> all = List.copyOf(values);
    List<Expression> common = CommonParts.of(all);
    if (common.isEmpty()) {
      return projectOnce(input, columns, all);
    }
    Map<Expression, ColumnRef> held = new HashMap<>();
    common.forEach(part -> held.put(part, ids.columnFor(part)));
    List<Expression> rest = all.stream().map(value -> CommonParts.replace(value, held)).toList();
    List<ColumnRef> passed = input.columns(Plans.ids(rest));
    Lowered first =
        project(
            input,
            Plans.joined(
                passed,
                common.stream().map(part -> Objects.requireNonNull(held.get(part))).toList()),
            Plans.joined(passed, common));
    return projectOnce(first, columns, rest);
  }

  private Lowered projectOnce(Lowered input, List<ColumnRef> columns, List<Expression> values) {
    List<Expression> bound = values.stream().map(value -> input.bind(value)).toList();
    List<StructField> fields = new ArrayList<>();
    boolean same = bound.size() == input.ids().size();
    for (Expression value : bound) {
      same &= value instanceof ColumnRef column && column.index() == fields.size();
      fields.add(
          new StructField(columns.get(fields.size()).name(), value.type(), value.nullable()));
    }
    PlanNode node =
        same && fields.equals(input.fields())
            ? input.node()
            : projection(input.node(), bound, fields);
    return new Lowered(node, idsOf(columns), input.hints());
  }

  private PlanNode projection(PlanNode input, List<Expression> values, List<StructField> fields) {
    if (input.operation() instanceof Operation.Project(List<Expression> below)
        && !shared.contains(input.id())
        && input.notes().isEmpty()
        && merges(values, below)) {
      List<Expression> merged =
          values.stream()
              .map(value -> Expressions.replaceColumns(value, column -> below.get(column.index())))
              .toList();
      return projection(input.inputs().getFirst(), merged, fields);
    }
    List<Integer> sources =
        values.stream()
            .map(value -> value instanceof ColumnRef column ? column.index() : -1)
            .toList();
    // A join's partitions are numbered apart from its other rows, and a volatile call would see
    // that.
    boolean hidden =
        input.partitioning().kind() == Partitioning.Kind.GROUPED
            && values.stream().anyMatch(Expressions::isVolatile);
    return node(
        new Operation.Project(values),
        List.of(input),
        fields,
        input.estimatedRows(),
        hidden ? Partitioning.UNKNOWN : input.partitioning().through(sources),
        SortKey.through(input.order(), sources));
  }

  /** Two projections are one when that neither repeats nor nests anything computed. */
  private static boolean merges(List<Expression> values, List<Expression> below) {
    Set<Integer> used = new HashSet<>();
    Predicate<Expression> computed =
        part -> part instanceof ColumnRef column && below.get(column.index()) instanceof Call;
    for (Expression value : values) {
      if (value instanceof ColumnRef column
          ? computed.test(column) && !used.add(column.index())
          : Expressions.contains(value, computed)) {
        return false;
      }
    }
    return true;
  }
}
