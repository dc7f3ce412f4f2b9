package dev.weir.session;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Literal;
import dev.weir.expressions.relation.Distribution;
import dev.weir.formats.Buckets;
import dev.weir.formats.output.Destination;
import dev.weir.formats.output.WriteOptions;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.RowOrder;
import dev.weir.planner.syntax.Ordering;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Term;
import dev.weir.types.DataTypes;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How a write distributes rows among folders and files, and orders them there. Columns go by their
 * places, since names may repeat.
 *
 * @param buckets how many, or 0 for none
 */
public record Arrangement(
    List<Integer> partitions, int buckets, List<Integer> bucketKeys, List<Integer> order) {
  public static final Arrangement NONE = new Arrangement(List.of(), 0, List.of(), List.of());

  /** Returns the places of some columns, and refuses a name as any query would. */
  private static List<Integer> find(Session session, Relation rows, List<String> names) {
    List<Integer> places = new ArrayList<>();
    for (String name : names) {
      QueryTree selected =
          new QueryTree.Select(new QueryTree.Analyzed(rows), List.of(column(name)), null);
      String found = session.analyze(selected).schema().field(0).name();
      List<String> all = List.of(rows.schema().fieldNames());
      int place = all.contains(found) ? all.indexOf(found) : rows.schema().fieldIndex(found);
      if (places.contains(place)) {
        throw new WeirException(
            ErrorCode.INVALID_ARGUMENT, "The column `" + name + "` is named twice.");
      }
      places.add(place);
    }
    return places;
  }

  public Arrangement partitionedBy(Session session, Relation rows, List<String> names) {
    List<Integer> found = find(session, rows, names);
    for (int column : found) {
      StructField field = rows.schema().field(column);
      if (field.dataType().equals(DataTypes.BinaryType) || field.dataType().kind().isNested()) {
        throw new WeirException(
            ErrorCode.TYPE_MISMATCH,
            "`" + field.name() + "` is " + field.dataType() + ", which cannot name a folder.");
      }
    }
    return new Arrangement(found, buckets, bucketKeys, order).checked(rows);
  }

  public Arrangement bucketedBy(Session session, Relation rows, long count, List<String> names) {
    if (count < 1 || count > Buckets.MOST) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "The number of buckets must be from 1 to 100,000, not " + count + ".");
    }
    return new Arrangement(partitions, (int) count, find(session, rows, names), order)
        .checked(rows);
  }

  public Arrangement sortedBy(Session session, Relation rows, List<String> names) {
    return new Arrangement(partitions, buckets, bucketKeys, find(session, rows, names));
  }

  private Arrangement checked(Relation rows) {
    for (int key : bucketKeys) {
      if (partitions.contains(key)) {
        throw new WeirException(
            ErrorCode.INVALID_ARGUMENT,
            "`"
                + rows.schema().field(key).name()
                + "` cannot choose both the folder and the bucket.");
      }
    }
    return this;
  }

  boolean isDivided() {
    return !partitions.isEmpty() || buckets > 0;
  }

  private List<Integer> fileColumns(StructType schema) {
    return IntStream.range(0, schema.size())
        .filter(column -> !partitions.contains(column))
        .boxed()
        .toList();
  }

  StructType fileSchema(StructType schema) {
    return new StructType(fileColumns(schema).stream().map(schema::field).toList());
  }

  /**
   * Returns whether the rows were just given a number of partitions, which Spark's users mean as
   * that of the files.
   */
  private boolean followsPartitions(Relation rows, WriteOptions options) {
    LogicalPlan last = placement(rows.plan());
    return buckets == 0
        && options.cut() == WriteOptions.Cut.USUAL_SIZE
        && (last instanceof LogicalPlan.Coalesce
            || (last instanceof LogicalPlan.Repartition given
                && given.partitions() > 0
                && given.distribution() != Distribution.REBALANCE));
  }

  /** Returns the last step that could move rows between partitions. */
  private static LogicalPlan placement(LogicalPlan plan) {
    return switch (plan) {
      case LogicalPlan.Extend _,
          LogicalPlan.Filter _,
          LogicalPlan.SortWithin _,
          LogicalPlan.Note _,
          LogicalPlan.Shared _,
          LogicalPlan.Cached _ ->
          placement(plan.inputs().getFirst());
      default -> plan;
    };
  }

  Destination destination(Path path, Destination.Mode mode, Relation rows, WriteOptions options) {
    StructType schema = rows.schema();
    boolean follows = followsPartitions(rows, options);
    List<StructField> keys = bucketKeys.stream().map(schema::field).toList();
    return new Destination(
        path,
        mode,
        new StructType(partitions.stream().map(schema::field).toList()),
        buckets == 0
            ? null
            : new Buckets(
                buckets,
                keys.stream().map(StructField::name).toList(),
                keys.stream().map(key -> key.dataType().simpleString()).toList()),
        !order.isEmpty() || (follows && partitions.isEmpty() && RowOrder.isAsked(rows.plan())),
        follows ? options.forEachPartition() : options);
  }

  /**
   * Returns the files' columns, then the folders' and the bucket's number. The rows of each folder
   * and bucket come together, so that few files are open however many there are.
   */
  Relation apply(Session session, Relation rows, WriteOptions options) {
    return apply(session, rows, followsPartitions(rows, options));
  }

  Relation apply(Session session, Relation rows) {
    return apply(session, rows, false);
  }

  private Relation apply(Session session, Relation rows, boolean follows) {
    if (equals(NONE) && !follows) {
      return rows;
    }
    QueryTree tree = numbered(rows);
    List<Term> slot = new ArrayList<>(columns(partitions));
    Term count = new Term.Constant(Literal.of(buckets), Position.NONE);
    if (follows) {
      tree =
          new QueryTree.WithColumn(
              tree, "part", new Term.Apply("spark_partition_id", List.of(), Position.NONE));
      slot.add(column("part"));
    } else if (buckets > 0) {
      slot.add(
          new Term.Apply(
              "pmod",
              List.of(new Term.Apply("hash", columns(bucketKeys), Position.NONE), count),
              Position.NONE));
    }
    if (!partitions.isEmpty() || !order.isEmpty()) {
      tree = new QueryTree.Sort(tree, ascending(Plans.joined(slot, columns(order))));
    } else if (buckets > 0) {
      tree =
          new QueryTree.Repartition(tree, Distribution.HASH, count, ascending(columns(bucketKeys)));
    }
    return session.analyze(
        new QueryTree.Select(tree, Plans.joined(columns(fileColumns(rows.schema())), slot), null));
  }

  private static Term column(String name) {
    return new Term.Name(List.of(name), Position.NONE);
  }

  /** Returns rows whose columns {@link #column(int)} names by their places. */
  static QueryTree numbered(Relation rows) {
    List<String> names =
        IntStream.range(0, rows.schema().size()).mapToObj(place -> "c" + place).toList();
    return new QueryTree.Aliased(new QueryTree.Analyzed(rows), null, names, Position.NONE);
  }

  static Term column(int place) {
    return column("c" + place);
  }

  private static List<Term> columns(List<Integer> places) {
    return places.stream().map(Arrangement::column).toList();
  }

  private static List<Ordering> ascending(List<Term> keys) {
    return keys.stream().map(key -> new Ordering(key, true, true)).toList();
  }
}
