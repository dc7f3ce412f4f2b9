package dev.weir;

import dev.weir.core.NearMatch;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.relation.Distribution;
import dev.weir.function.FilterFunction;
import dev.weir.function.FlatMapFunction;
import dev.weir.function.ForeachPartitionFunction;
import dev.weir.function.MapFunction;
import dev.weir.function.Tuple2;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.sql.Sql;
import dev.weir.planner.syntax.GroupBy;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.QueryTree.Criteria;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.Term;
import dev.weir.session.CacheEntry;
import dev.weir.session.Session;
import dev.weir.types.DataType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.heap.HeapBatch;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A lazy, immutable and thread-safe table, whose rows are seen as objects of a class. One of {@link
 * Row}s is a {@link DataFrame}. A method that gives another checks its names and types at once, but
 * reads nothing; an action, such as {@link #count} or {@link #show}, runs the query each time it is
 * called. Column names match in any case.
 */
public sealed class Dataset<T> permits DataFrame {
  private static final int SHOWN_ROWS = 20;
  private static final int SHOWN_CHARACTERS = 20;

  final Session session;
  final Relation relation;
  private volatile @Nullable CacheEntry cache;

  private final Encoder<T> encoder;

  Dataset(Session session, Relation relation, Encoder<T> encoder) {
    this.encoder = encoder;
    this.session = session;
    this.relation = relation;
  }

  Relation relation() {
    CacheEntry entry = cache;
    return entry == null ? relation : entry.relation();
  }

  QueryTree tree() {
    return new QueryTree.Analyzed(relation());
  }

  DataFrame then(QueryTree step) {
    return new DataFrame(session, session.analyze(step));
  }

  /** Returns the next step of a chain whose objects stay of the same class. */
  private Dataset<T> same(QueryTree step) {
    return seenAs(session.analyze(step), encoder);
  }

  @SuppressWarnings("unchecked") // Its objects are rows.
  private <U> Dataset<U> seenAs(Relation rows, Encoder<U> objects) {
    return objects.isOfRows()
        ? (Dataset<U>) new DataFrame(session, rows)
        : new Dataset<>(session, rows, objects);
  }

  // Transformations

  private QueryTree treeOf(Dataset<?> other) {
    if (!other.session.engine().equals(session.engine())) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, "DataFrames of different engines cannot be combined.");
    }
    return other.tree();
  }

  /** Refers to a column of this very DataFrame, which tells it from a namesake across a join. */
  public Column col(String name) {
    return new Column(relation.column(ColumnNames.parse(name)));
  }

  /** Returns each column, even those that share a name. */
  List<Column> pinnedColumns() {
    return Objects.requireNonNull(((Term.Star) col("*").term()).pinned()).stream()
        .map(Column::new)
        .toList();
  }

  /**
   * Makes a subquery for the one value of this DataFrame: null if it has no row, an error if
   * several.
   */
  public Column scalar() {
    return new Column(subquery(Term.Subquery.Kind.SCALAR, List.of()));
  }

  /** Makes a subquery that tests whether this DataFrame has a row. */
  public Column exists() {
    return new Column(subquery(Term.Subquery.Kind.EXISTS, List.of()));
  }

  Term subquery(Term.Subquery.Kind kind, List<Term> operands) {
    return new Term.Subquery(kind, operands, tree(), null, Position.NONE);
  }

  /** Computes a list of columns. If any is an aggregate, the result is one row. */
  public DataFrame select(Column... columns) {
    return then(new QueryTree.Select(tree(), Column.terms(columns), null));
  }

  /** Picks columns by name. */
  public DataFrame select(String first, String... more) {
    return select(ColumnNames.columns(first, more));
  }

  /** Computes a list of SQL expressions. */
  public DataFrame selectExpr(String... expressions) {
    return select(Stream.of(expressions).map(functions::expr).toArray(Column[]::new));
  }

  /** Keeps the rows for which a condition is true. */
  public Dataset<T> filter(Column condition) {
    return same(new QueryTree.Where(tree(), condition.term()));
  }

  /** Keeps the rows for which a SQL condition is true. */
  public Dataset<T> filter(String condition) {
    return filter(functions.expr(condition));
  }

  /** Keeps some rows, as {@link #filter(Column)} does. */
  public Dataset<T> where(Column condition) {
    return filter(condition);
  }

  /** Keeps some rows, as {@link #filter(String)} does. */
  public Dataset<T> where(String condition) {
    return filter(condition);
  }

  /** Adds a column at the end, or replaces the one of that name. */
  public DataFrame withColumn(String name, Column value) {
    return then(new QueryTree.WithColumn(tree(), name, value.term()));
  }

  /** Renames a column, if there is one of that name. */
  public DataFrame withColumnRenamed(String from, String to) {
    return then(new QueryTree.Rename(tree(), from, to));
  }

  /** Leaves out the columns of these names, if there are any. */
  public DataFrame drop(String... names) {
    return then(
        new QueryTree.Drop(tree(), Stream.of(names).<Term>map(ColumnNames::exact).toList()));
  }

  /** Leaves out a column, such as one side's key after a join. */
  public DataFrame drop(Column column) {
    return then(new QueryTree.Drop(tree(), Column.terms(column)));
  }

  /** Renames all of the columns, or with no names returns the same rows as a DataFrame. */
  public DataFrame toDF(String... names) {
    return names.length == 0
        ? (this instanceof DataFrame rows ? rows : new DataFrame(session, relation()))
        : then(new QueryTree.Aliased(tree(), null, List.of(names), Position.NONE));
  }

  /** Names the DataFrame, so that its columns can be written {@code name.column}. */
  public Dataset<T> alias(String name) {
    return same(new QueryTree.Aliased(tree(), name, null, Position.NONE));
  }

  /** Names the DataFrame, as {@link #alias} does. */
  public Dataset<T> as(String name) {
    return alias(name);
  }

  /** Pairs every row with every row of another DataFrame. */
  public DataFrame crossJoin(Dataset<?> right) {
    return join(right, new String[0]);
  }

  /** Pairs every row with every row, for a filter to narrow down. */
  public DataFrame join(Dataset<?> right) {
    return crossJoin(right);
  }

  /** Makes an inner join on a column that both sides have, and that the result has once. */
  public DataFrame join(Dataset<?> right, String column) {
    return join(right, column, "inner");
  }

  /**
   * Joins on a column that both sides have. {@link #join(DataFrame, Column, String)} lists the
   * types.
   */
  public DataFrame join(Dataset<?> right, String column, String type) {
    return join(right, new String[] {column}, type);
  }

  /** Makes an inner join on columns that both sides have. */
  public DataFrame join(Dataset<?> right, String[] columns) {
    return join(right, columns, "inner");
  }

  /** Joins on columns that both sides have, which come first in the result. */
  public DataFrame join(Dataset<?> right, String[] columns, String type) {
    return join(right, new Criteria.Using(List.of(columns)), type);
  }

  /** Makes an inner join on any condition. */
  public DataFrame join(Dataset<?> right, Column condition) {
    return join(right, condition, "inner");
  }

  /**
   * Joins on any condition. A null key matches nothing, except through {@link Column#eqNullSafe}.
   *
   * @param type inner, cross, left, right, full, left_semi or left_anti, or Spark's other spellings
   */
  public DataFrame join(Dataset<?> right, Column condition, String type) {
    return join(right, new Criteria.On(condition.term()), type);
  }

  /**
   * Makes an inner ASOF join. {@link #joinAsOf(DataFrame, Column, String)} describes the condition.
   */
  public DataFrame joinAsOf(Dataset<?> right, Column condition) {
    return joinAsOf(right, condition, "inner");
  }

  /**
   * Joins each row to the one nearest row of another DataFrame, such as the latest price at the
   * time of a sale. Of right rows that tie, any one is taken.
   *
   * @param condition any equalities, and one comparison of the two sides by {@code geq}, {@code
   *     gt}, {@code leq} or {@code lt}, which says in which direction to look
   * @param type as for {@link #join(DataFrame, Column, String)}
   */
  public DataFrame joinAsOf(Dataset<?> right, Column condition, String type) {
    return join(right, new Criteria.AsOf(new Criteria.On(condition.term()), null), type);
  }

  /**
   * Makes an ASOF join in which a row has no match if the nearest is too far away.
   *
   * @param tolerance the greatest distance: a constant number, or an interval such as {@code
   *     expr("INTERVAL 5 MINUTES")}
   */
  public DataFrame joinAsOf(Dataset<?> right, Column condition, String type, Column tolerance) {
    return join(
        right, new Criteria.AsOf(new Criteria.On(condition.term()), tolerance.term()), type);
  }

  /**
   * Makes an ASOF join on columns that both sides have: equal in all but the last, and in that the
   * latest right row that is no later.
   */
  public DataFrame joinAsOf(Dataset<?> right, String[] columns, String type) {
    return join(right, new Criteria.AsOf(new Criteria.Using(List.of(columns)), null), type);
  }

  /** Makes an ASOF join on columns that both sides have, up to a greatest distance in the last. */
  public DataFrame joinAsOf(Dataset<?> right, String[] columns, String type, Column tolerance) {
    return join(
        right, new Criteria.AsOf(new Criteria.Using(List.of(columns)), tolerance.term()), type);
  }

  private DataFrame join(Dataset<?> right, Criteria criteria, String type) {
    return then(
        new QueryTree.Join(tree(), treeOf(right), JoinTypes.parse(type), criteria, Position.NONE));
  }

  /**
   * Has the join that made this DataFrame fail with {@code DUPLICATE_KEY} if a side that should
   * have each key once has one twice, whether or not it has a match. Null keys may repeat.
   */
  public DataFrame validate(Cardinality expected) {
    return then(
        new QueryTree.Validated(
            tree(), expected != Cardinality.MANY_TO_ONE, expected != Cardinality.ONE_TO_MANY));
  }

  /** Groups the rows by some keys, or with none into one group. Nulls form a group of their own. */
  public RelationalGroupedDataset groupBy(Column... keys) {
    return new RelationalGroupedDataset(toDF(), GroupBy.of(Column.terms(keys)), null);
  }

  /** Groups by all of some keys, then by all but the last, and so on down to none. */
  public RelationalGroupedDataset rollup(Column... keys) {
    return new RelationalGroupedDataset(
        toDF(), GroupBy.rollup(Column.terms(keys).stream().map(List::of).toList()), null);
  }

  /** Rolls up named columns. */
  public RelationalGroupedDataset rollup(String first, String... more) {
    return rollup(ColumnNames.columns(first, more));
  }

  /** Groups by every subset of some keys. */
  public RelationalGroupedDataset cube(Column... keys) {
    return new RelationalGroupedDataset(
        toDF(), GroupBy.cube(Column.terms(keys).stream().map(List::of).toList()), null);
  }

  /** Groups by every subset of named columns. */
  public RelationalGroupedDataset cube(String first, String... more) {
    return cube(ColumnNames.columns(first, more));
  }

  /** Groups the rows by named columns. */
  public RelationalGroupedDataset groupBy(String first, String... more) {
    return groupBy(ColumnNames.columns(first, more));
  }

  /** Aggregates all of the rows into one, by a map from columns' names to functions' names. */
  public DataFrame agg(Map<String, String> functionsByColumn) {
    return groupBy().agg(functionsByColumn);
  }

  /** Aggregates all of the rows into one. */
  public DataFrame agg(Column first, Column... more) {
    return groupBy().agg(first, more);
  }

  /**
   * Sorts. A key is ascending with nulls first, unless {@link Column#desc} or the like says not.
   */
  public Dataset<T> orderBy(Column... keys) {
    return same(new QueryTree.Sort(tree(), Stream.of(keys).map(Column::ordering).toList()));
  }

  /** Sorts by named columns, ascending. */
  public Dataset<T> orderBy(String first, String... more) {
    return orderBy(ColumnNames.columns(first, more));
  }

  /** Sorts, as {@link #orderBy(Column...)} does. */
  public Dataset<T> sort(Column... keys) {
    return orderBy(keys);
  }

  /** Sorts, as {@link #orderBy(String, String...)} does. */
  public Dataset<T> sort(String first, String... more) {
    return orderBy(first, more);
  }

  /** Keeps the first rows. */
  public Dataset<T> limit(long rows) {
    return same(new QueryTree.Limit(tree(), null, functions.lit(rows).term()));
  }

  /** Skips the first rows. */
  public Dataset<T> offset(long rows) {
    return same(new QueryTree.Limit(tree(), functions.lit(rows).term(), null));
  }

  /** Appends another DataFrame's rows, matching columns by position and keeping duplicates. */
  public Dataset<T> union(Dataset<?> other) {
    return same(new QueryTree.Union(List.of(tree(), treeOf(other)), Position.NONE));
  }

  /** Appends rows, as {@link #union} does. */
  public Dataset<T> unionAll(Dataset<?> other) {
    return union(other);
  }

  /** Appends another DataFrame's rows, matching columns and the fields of structs by name. */
  public Dataset<T> unionByName(Dataset<?> other) {
    return unionByName(other, false);
  }

  /** Appends rows by name; if columns may be missing, a side that lacks one has nulls there. */
  public Dataset<T> unionByName(Dataset<?> other, boolean allowMissingColumns) {
    Set<String> own = ColumnNames.set(List.of(columns()));
    List<String> names =
        Stream.concat(
                Stream.of(columns()),
                Stream.of(other.columns()).filter(name -> !own.contains(name)))
            .toList();
    DataFrame left = aligned(names, allowMissingColumns);
    DataFrame right =
        other.aligned(names, allowMissingColumns).withFieldsOf(left, allowMissingColumns);
    return seenAs(left.withFieldsOf(right, allowMissingColumns).union(right).relation(), encoder);
  }

  /**
   * Gives the structs in each column the fields that they have in another DataFrame's, in that
   * order.
   */
  DataFrame withFieldsOf(Dataset<?> other, boolean lenient) {
    StructType wanted = other.schema();
    if (wanted.memberTypes().stream().noneMatch(type -> type.holds(DataType.Kind.STRUCT))) {
      return toDF();
    }
    return select(
        wanted.fields().stream()
            .map(field ->
                new Column(
                        Term.Apply.fieldsByName(
                            ColumnNames.exact(field.name()), field.dataType(), lenient))
                    .as(field.name()))
            .toArray(Column[]::new));
  }

  private DataFrame aligned(List<String> names, boolean padded) {
    Set<String> own = ColumnNames.set(List.of(columns()));
    return select(
        names.stream()
            .map(name ->
                padded && !own.contains(name)
                    ? functions.lit(null).as(name)
                    : new Column(ColumnNames.exact(name)))
            .toArray(Column[]::new));
  }

  /** Keeps one of each row that another DataFrame has too. */
  public Dataset<T> intersect(Dataset<?> other) {
    return compare(other, true, false);
  }

  /** Keeps each row as many times as both DataFrames have it. */
  public Dataset<T> intersectAll(Dataset<?> other) {
    return compare(other, true, true);
  }

  /** Keeps one of each row that another DataFrame does not have. */
  public Dataset<T> except(Dataset<?> other) {
    return compare(other, false, false);
  }

  /** Removes one copy of a row for each that another DataFrame has. */
  public Dataset<T> exceptAll(Dataset<?> other) {
    return compare(other, false, true);
  }

  private Dataset<T> compare(Dataset<?> other, boolean intersect, boolean all) {
    return same(new QueryTree.Compare(tree(), treeOf(other), intersect, all, Position.NONE));
  }

  /**
   * Keeps the first row, in the input's order, for each value of some columns; or with no names,
   * one of each distinct row.
   */
  public Dataset<T> dropDuplicates(String... names) {
    return names.length == 0 ? distinct() : firstOfEach(names, Stream.empty());
  }

  /**
   * Keeps the first row, in an order, for each value of some columns. Ties go to the row that is
   * least in all its columns from left to right, so every run keeps the same rows.
   */
  public Dataset<T> dropDuplicates(String[] names, Column first, Column... more) {
    return firstOfEach(
        names, Stream.of(List.of(first), List.of(more), pinnedColumns()).flatMap(List::stream));
  }

  private Dataset<T> firstOfEach(String[] names, Stream<Column> order) {
    return same(
        new QueryTree.DistinctOn(
            tree(),
            Stream.of(names).<Term>map(ColumnNames::exact).toList(),
            order.map(Column::ordering).toList()));
  }

  /** Starts to deal with missing values. */
  public DataFrameNaFunctions na() {
    return new DataFrameNaFunctions(toDF());
  }

  /** Keeps each row with some probability. */
  public Dataset<T> sample(double fraction) {
    return sample(fraction, ThreadLocalRandom.current().nextLong());
  }

  /** Keeps each row with some probability; a seed picks the same rows of the same input again. */
  public Dataset<T> sample(double fraction, long seed) {
    if (!(fraction >= 0 && fraction <= 1)) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, "A sample's fraction is from 0 to 1, not " + fraction + ".");
    }
    return filter(Column.call("rand", false, seed).lt(fraction));
  }

  /** Samples, as {@link #sample(double, long)} does. Sampling with replacement is not supported. */
  public Dataset<T> sample(boolean withReplacement, double fraction, long seed) {
    if (withReplacement) {
      throw new WeirException(ErrorCode.UNSUPPORTED, "Sampling with replacement is not supported.");
    }
    return sample(fraction, seed);
  }

  /** Gives the count, mean, stddev, min and max of some columns, or of all numbers and strings. */
  public DataFrame describe(String... names) {
    return Descriptions.of(
        names.length == 0
            ? toDF()
            : select(Stream.of(names).map(functions::col).toArray(Column[]::new)),
        Descriptions.DESCRIBED);
  }

  /**
   * Gives statistics such as {@code mean} and {@code 90%}, or those of describe and the quartiles.
   */
  public DataFrame summary(String... statistics) {
    return Descriptions.of(
        toDF(), statistics.length == 0 ? Descriptions.SUMMARISED : List.of(statistics));
  }

  /** Keeps one of each distinct row. */
  public Dataset<T> distinct() {
    return same(new QueryTree.Distinct(tree()));
  }

  // Changes to many columns at once

  /** Applies a function to this DataFrame, so that steps of your own can be chained. */
  public <D extends Dataset<?>> D transform(Function<? super DataFrame, D> step) {
    return step.apply(toDF());
  }

  /**
   * Replaces columns, or adds them in the map's order. Each value reads the columns as they were.
   */
  public DataFrame withColumns(Map<String, Column> values) {
    Map<String, Column> named = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    values.forEach((name, value) -> {
      if (named.put(name, value.as(name)) != null) {
        throw new WeirException(
            ErrorCode.INVALID_ARGUMENT, "The column `" + name + "` is given twice.");
      }
    });
    List<String> names = List.of(columns());
    List<Column> own = pinnedColumns();
    Set<String> present = ColumnNames.set(names);
    Stream<Column> kept =
        IntStream.range(0, own.size())
            .mapToObj(at -> named.getOrDefault(names.get(at), own.get(at)));
    Stream<Column> added =
        values.entrySet().stream()
            .filter(entry -> !present.contains(entry.getKey()))
            .map(entry -> entry.getValue().as(entry.getKey()));
    return select(Stream.concat(kept, added).toArray(Column[]::new));
  }

  /** Renames columns one after another, in the map's order. */
  public DataFrame withColumnsRenamed(Map<String, String> names) {
    DataFrame renamed = toDF();
    for (Map.Entry<String, String> name : names.entrySet()) {
      renamed = renamed.withColumnRenamed(name.getKey(), name.getValue());
    }
    return renamed;
  }

  /** Unpivots every column that is not among the ids. */
  public DataFrame unpivot(Column[] ids, String nameColumn, String valueColumn) {
    DataFrame rest = toDF();
    for (Column id : ids) {
      rest = rest.drop(id);
    }
    return unpivot(ids, rest.pinnedColumns().toArray(Column[]::new), nameColumn, valueColumn);
  }

  /**
   * Turns columns into rows: for each row and each of the values, the ids, its name and itself,
   * even if null.
   */
  public DataFrame unpivot(Column[] ids, Column[] values, String nameColumn, String valueColumn) {
    if (values.length == 0) {
      throw new WeirException(ErrorCode.INVALID_ARGUMENT, "There is no column to unpivot.");
    }
    Column[] names = Stream.of(select(values).columns()).map(functions::lit).toArray(Column[]::new);
    DataFrame rows =
        this.select(
            Stream.concat(Stream.of(ids), Stream.of(functions.posexplode(functions.array(values))))
                .toArray(Column[]::new));
    Column[] result = rows.pinnedColumns().toArray(Column[]::new);
    int position = result.length - 2;
    result[position] = functions.get(functions.array(names), result[position]).as(nameColumn);
    result[position + 1] = result[position + 1].as(valueColumn);
    return rows.select(result);
  }

  /** Unpivots, as {@link #unpivot(Column[], Column[], String, String)} does. */
  public DataFrame melt(Column[] ids, Column[] values, String nameColumn, String valueColumn) {
    return unpivot(ids, values, nameColumn, valueColumn);
  }

  /** Splits the rows at random, in proportion to some weights. */
  public Dataset<T>[] randomSplit(double[] weights) {
    return randomSplit(weights, ThreadLocalRandom.current().nextLong());
  }

  /**
   * Splits the rows at random. A row's part follows from the seed and its values alone, so the
   * parts never overlap and together have every row, however often each is computed.
   */
  @SuppressWarnings("unchecked") // Each part is of this very class.
  public Dataset<T>[] randomSplit(double[] weights, long seed) {
    return randomSplitAsList(weights, seed)
        .toArray(size -> (Dataset<T>[]) Array.newInstance(getClass(), size));
  }

  /** Splits the rows, as {@link #randomSplit(double[], long)} does. */
  public List<Dataset<T>> randomSplitAsList(double[] weights, long seed) {
    return RandomSplits.of(toDF(), weights, seed).stream()
        .map(part -> seenAs(part.relation(), encoder))
        .toList();
  }

  /** Starts to ask for statistics. */
  public DataFrameStatFunctions stat() {
    return new DataFrameStatFunctions(toDF());
  }

  // Objects

  /** Sees the rows as objects, whose properties are matched to the columns by name. */
  public <U> Dataset<U> as(Encoder<U> objects) {
    DataFrame rows = objects.fitted(toDF());
    var _ = objects.reader(rows.schema());
    return seenAs(rows.relation(), objects);
  }

  /**
   * Keeps the objects that pass a test. Like the functions of {@link #map} and {@link #flatMap}, it
   * is called from several threads at once.
   */
  public Dataset<T> filter(FilterFunction<T> test) {
    Encoder<T> objects = encoder;
    StructType columns = schema();
    return seenAs(
        mapPartitions(
                batches -> ObjectMapping.kept(batches, objects.reader(columns), test), columns)
            .relation(),
        encoder);
  }

  /** Replaces each object with another. */
  public <U> Dataset<U> map(MapFunction<T, U> function, Encoder<U> results) {
    return flatMap(object -> Collections.singleton(function.call(object)).iterator(), results);
  }

  /** Replaces each object with any number of others. */
  public <U> Dataset<U> flatMap(FlatMapFunction<T, U> function, Encoder<U> results) {
    return seenAs(
        mapPartitions(new ObjectMapping<>(schema(), encoder, function, results), results.schema())
            .relation(),
        results);
  }

  /** Gives each row as JSON text, in a column {@code value}. */
  public Dataset<String> toJSON() {
    return select(Column.call("to_json", false, functions.struct(col("*"))).as("value"))
        .as(Encoders.STRING());
  }

  // Partitions and hot keys

  private Dataset<T> distribute(
      Distribution distribution, @Nullable Integer partitions, Column[] keys) {
    Term count = partitions == null ? null : functions.lit(partitions).term();
    return same(
        new QueryTree.Repartition(
            tree(), distribution, count, Stream.of(keys).map(Column::ordering).toList()));
  }

  /**
   * Distributes the rows into partitions by Spark's hash of some keys, or evenly if there are none.
   */
  public Dataset<T> repartition(int partitions, Column... keys) {
    return distribute(Distribution.HASH, partitions, keys);
  }

  /** Distributes the rows into partitions by the hash of named columns. */
  public Dataset<T> repartition(int partitions, String first, String... more) {
    return repartition(partitions, ColumnNames.columns(first, more));
  }

  /**
   * Distributes the rows by some keys into {@code shuffle.partitions}, or as many as their size
   * needs.
   */
  public Dataset<T> repartition(Column... keys) {
    return distribute(Distribution.HASH, null, keys);
  }

  /**
   * Distributes the rows into partitions of about equal size that follow one another in the order
   * of some keys. Equal keys stay together, and the rows within a partition are not sorted.
   */
  public Dataset<T> repartitionByRange(int partitions, Column... keys) {
    return distribute(Distribution.RANGE, partitions, keys);
  }

  /** Distributes the rows by ranges of named columns, ascending. */
  public Dataset<T> repartitionByRange(int partitions, String first, String... more) {
    return repartitionByRange(partitions, ColumnNames.columns(first, more));
  }

  /**
   * Distributes the rows by ranges into {@code shuffle.partitions}, or as many as their size needs.
   */
  public Dataset<T> repartitionByRange(Column... keys) {
    return distribute(Distribution.RANGE, null, keys);
  }

  /**
   * Distributes the rows into as many even partitions as their size needs. Rows with equal keys
   * stay together unless they are too many for one.
   */
  public Dataset<T> rebalance(Column... keys) {
    return distribute(Distribution.REBALANCE, null, keys);
  }

  /** Rebalances into about some number of partitions. */
  public Dataset<T> rebalance(int partitions, Column... keys) {
    return distribute(Distribution.REBALANCE, partitions, keys);
  }

  /**
   * Merges partitions into at most some number. No row moves, and all workers still compute them.
   */
  public Dataset<T> coalesce(int partitions) {
    return same(new QueryTree.Coalesce(tree(), functions.lit(partitions).term()));
  }

  /** Sorts each partition by itself. */
  public Dataset<T> sortWithinPartitions(Column... keys) {
    QueryTree sorted = new QueryTree.Sort(tree(), Stream.of(keys).map(Column::ordering).toList());
    return same(keys.length == 0 ? sorted : new QueryTree.WithinPartitions(sorted));
  }

  /** Sorts each partition by named columns, ascending. */
  public Dataset<T> sortWithinPartitions(String first, String... more) {
    return sortWithinPartitions(ColumnNames.columns(first, more));
  }

  /**
   * Replaces each partition's rows with those that a function makes of them. Several threads call
   * it at once, each for another partition. Every column of the result is nullable.
   */
  public DataFrame mapPartitions(MapPartitionsFunction function, StructType schema) {
    StructType result =
        new StructType(schema.fields().stream().map(StructField::asNullable).toList());
    return then(
        new QueryTree.MapPartitions(
            tree(), new BatchMapping(function, schema(), result, session.zone()), result));
  }

  /** Maps partitions to rows of a schema such as {@code id BIGINT, name STRING}. */
  public DataFrame mapPartitions(MapPartitionsFunction function, String schema) {
    return mapPartitions(function, Sql.schema(schema));
  }

  /**
   * Gives the planner advice, by the name of a SQL hint. The plan says why any was not followed.
   *
   * @param arguments a number of partitions, and then columns or their names
   */
  public Dataset<T> hint(String name, Object... arguments) {
    List<Term> terms =
        Stream.of(arguments)
            .map(argument ->
                argument instanceof String column ? functions.col(column) : functions.lit(argument))
            .map(Column::term)
            .toList();
    return same(new QueryTree.Hint(tree(), name, terms));
  }

  /**
   * Gives the most common values of some columns, each with its {@code count}, the hottest first.
   */
  public DataFrame topKeys(int keys, String first, String... more) {
    DataFrame counted = groupBy(first, more).count();
    List<Column> columns = counted.pinnedColumns();
    Stream<Column> order =
        Stream.concat(
            Stream.of(columns.getLast().desc()), columns.stream().limit(columns.size() - 1L));
    return counted.orderBy(order.toArray(Column[]::new)).limit(keys);
  }

  /**
   * Joins on columns that both sides have, with this side's rows of each hot key spread over some
   * salts, and the other side's rows of those keys copied to each.
   *
   * @param hotKeys has the columns too, as the result of {@link #topKeys} does
   */
  public DataFrame saltedJoin(
      Dataset<?> right, String[] columns, String type, Dataset<?> hotKeys, int salts) {
    return new HotKeyJoins(toDF(), right.toDF(), columns, type, hotKeys.toDF()).salted(salts);
  }

  /**
   * Joins on columns that both sides have, broadcasting the other side's rows of the hot keys and
   * shuffling the rest.
   *
   * @param hotKeys has the columns too, as the result of {@link #topKeys} does
   */
  public DataFrame hotKeyJoin(Dataset<?> right, String[] columns, String type, Dataset<?> hotKeys) {
    return new HotKeyJoins(toDF(), right.toDF(), columns, type, hotKeys.toDF()).split();
  }

  // Descriptions, caching and actions

  /** Returns the columns' names and types. */
  public StructType schema() {
    return relation.schema();
  }

  /**
   * Returns each column's name and type, as Spark spells that: {@code IntegerType}, {@code
   * DecimalType(10,2)}.
   */
  @SuppressWarnings("unchecked") // Spark's signature.
  public Tuple2<String, String>[] dtypes() {
    return schema().fields().stream()
        .map(field -> new Tuple2<>(field.name(), Display.className(field.dataType())))
        .toArray(size -> (Tuple2<String, String>[]) new Tuple2<?, ?>[size]);
  }

  /** Returns the columns' names. */
  public String[] columns() {
    return schema().fieldNames();
  }

  /**
   * Has the next action keep the rows, in their order and partitions, for this DataFrame and those
   * made from it from now on. They spill if memory is short, and stay until {@link #unpersist} or
   * the session closes. Returns this DataFrame.
   */
  public Dataset<T> cache() {
    session.requireOpen();
    cacheEntry().enable();
    return this;
  }

  /** Keeps the rows, as {@link #cache} does: in memory while there is room, and else on disk. */
  public Dataset<T> persist() {
    return cache();
  }

  /** Keeps the rows, as {@link #cache} does, whatever the level. */
  public Dataset<T> persist(StorageLevel level) {
    return cache();
  }

  /**
   * Runs the query now, and returns its rows as a cached table. They last until {@link #unpersist}
   * or the session closes.
   */
  public Dataset<T> localCheckpoint() {
    Dataset<T> kept = seenAs(relation(), encoder).cache();
    var _ = kept.count();
    return kept;
  }

  /** Keeps the rows, as {@link #localCheckpoint} does. */
  public Dataset<T> checkpoint() {
    return localCheckpoint();
  }

  /** Frees the cached rows, if there are any, and returns this DataFrame. */
  public Dataset<T> unpersist() {
    cacheEntry().disable();
    return this;
  }

  private synchronized CacheEntry cacheEntry() {
    CacheEntry entry = cache;
    if (entry == null) {
      entry = new CacheEntry(session, "DataFrame", relation);
      cache = entry;
    }
    return entry;
  }

  /** Lets the session's SQL and {@link Weir#table} use the DataFrame under a name. */
  public void createOrReplaceTempView(String name) {
    createView(name, true);
  }

  /**
   * Names the DataFrame as {@link #createOrReplaceTempView} does, but fails if the name is taken.
   */
  public void createTempView(String name) {
    createView(name, false);
  }

  private void createView(String name, boolean replace) {
    session
        .catalog()
        .create(name, new QueryTree.Analyzed(cacheEntry().relation()), replace, Position.NONE);
  }

  /** Starts to describe how to write the rows to files or a stream. */
  public DataFrameWriter write() {
    return new DataFrameWriter(session, toDF());
  }

  /** Starts to describe how to write the rows to a table, by its name. */
  public DataFrameWriterV2 writeTo(String table) {
    return new DataFrameWriterV2(session, this, table);
  }

  /** Counts the rows. */
  public long count() {
    return groupBy().count().collect()[0].getLong(0);
  }

  /** Returns whether there are no rows. */
  public boolean isEmpty() {
    return select().takeAsList(1).isEmpty();
  }

  /** Returns the first row, or throws {@link NoSuchElementException} if there is none. */
  public T first() {
    return takeAsList(1).stream()
        .findFirst()
        .orElseThrow(() -> new NoSuchElementException("The DataFrame has no rows."));
  }

  /** Returns the first row, as {@link #first} does. */
  public T head() {
    return first();
  }

  /** Returns the first rows, as {@link #take} does. */
  public T[] head(int rows) {
    return take(rows);
  }

  /** Returns the first rows, as an array. */
  public T[] take(int rows) {
    return encoder.toArray(takeAsList(rows));
  }

  /** Returns the last rows, after reading all the others. */
  public T[] tail(int rows) {
    @SuppressWarnings("JdkObsolete") // A value may be null.
    Deque<T> last = new LinkedList<>();
    foreach(row -> {
      last.add(row);
      if (last.size() > rows) {
        last.remove();
      }
    });
    return encoder.toArray(new ArrayList<>(last));
  }

  /** Runs the query, and hands over each row in order, on the calling thread. */
  public void foreach(Consumer<? super T> action) {
    Function<Row, T> objects = encoder.reader(schema());
    ColumnBatch few = rowsIfRepeated();
    if (few != null) {
      for (int row = 0; row < few.size(); row++) {
        action.accept(objects.apply(few.getRow(row)));
      }
      return;
    }
    try (RowIterator iterator = rows()) {
      iterator.forEachRemaining(row -> action.accept(objects.apply(row)));
    }
  }

  /**
   * Runs the query, and hands over the rows of each partition on a worker, several at once. The
   * action cannot run a query. If memory runs short, it may be given a partition again.
   */
  public void foreachPartition(ForeachPartitionFunction<T> action) {
    Encoder<T> objects = encoder;
    StructType columns = schema();
    var _ =
        mapPartitions(
                batches -> {
                  action.call(ObjectMapping.objects(batches, objects.reader(columns)));
                  return Collections.emptyIterator();
                },
                "unused INT")
            .count();
  }

  /**
   * Combines all the rows, in their order and on the calling thread, or throws {@link
   * NoSuchElementException} if there is none.
   */
  public T reduce(BinaryOperator<T> combination) {
    List<T> result = new ArrayList<>();
    foreach(
        row -> result.add(result.isEmpty() ? row : combination.apply(result.removeLast(), row)));
    return result.getFirst();
  }

  /** Returns the first rows. */
  public List<T> takeAsList(int rows) {
    return limit(rows).collectAsList();
  }

  /** Brings every row onto the heap. For a large result use {@link #toLocalIterator}. */
  public T[] collect() {
    return encoder.toArray(collectAsList());
  }

  /** Brings every row onto the heap, as a list. */
  public List<T> collectAsList() {
    List<T> rows = new ArrayList<>();
    foreach(rows::add);
    return rows;
  }

  /** Runs the query, and returns its rows to read one by one, with little of the heap in use. */
  public Iterator<T> toLocalIterator() {
    return ObjectMapping.mapped(rows(), encoder.reader(schema()));
  }

  private @Nullable ColumnBatch rowsIfRepeated() {
    HeapBatch rows = session.prepared().repeated().run(relation());
    return rows == null ? null : new ColumnBatch(schema(), rows, session::zone);
  }

  RowIterator rows() {
    return new RowIterator(session.queries().run(relation()), schema(), session.zone());
  }

  /**
   * Brings every row onto the heap as a record, whose components are matched to columns by name.
   */
  public <R extends Record> List<R> collectAs(Class<R> type) {
    var _ = ColumnBatch.of(schema()).toList(type);
    return collectBatch().toList(type);
  }

  /** Brings every row onto the heap, as one batch. */
  public ColumnBatch collectBatch() {
    ColumnBatch few = rowsIfRepeated();
    if (few != null) {
      return few;
    }
    ColumnBatch batch = new ColumnBatch(schema(), new HeapBatch(schema()), session::zone);
    session.queries().run(relation()).drainInto(batch.rows);
    return batch;
  }

  /** Starts {@link #collectBatch} on another thread. Cancelling the future stops the query. */
  public CompletableFuture<ColumnBatch> collectAsync() {
    return session.background().start(this::collectBatch);
  }

  /** Starts the query, and gives its rows as they come. */
  public BatchCursor cursor() {
    return new BatchCursor(
        session, schema(), sinks -> session.queries().runInto(relation(), _ -> sinks.get(), 0));
  }

  /**
   * Plans the query once, to be run many times with {@link functions#param parameters} and inputs.
   */
  public PreparedQuery prepare() {
    CacheEntry entry = cacheEntry();
    return new PreparedQuery(session, session.prepared().of(entry::relation));
  }

  /** Runs the query, and returns the number of rows in each partition. */
  public long[] partitionSizes() {
    return session.queries().partitionSizes(relation());
  }

  /** Prints the first 20 rows, cutting values at 20 characters. Control characters are escaped. */
  public void show() {
    show(SHOWN_ROWS);
  }

  /** Prints the first rows. */
  public void show(int rows) {
    show(rows, true);
  }

  /** Prints the first 20 rows, with values cut or whole. */
  public void show(boolean truncate) {
    show(SHOWN_ROWS, truncate);
  }

  /** Prints the first rows, with values cut or whole. */
  public void show(int rows, boolean truncate) {
    show(rows, truncate ? SHOWN_CHARACTERS : 0);
  }

  /** Prints the first rows, cutting values at some characters, or not at all if that is 0. */
  public void show(int rows, int truncate) {
    System.out.println(showString(rows, truncate));
  }

  /** Returns what {@link #show(int, int)} prints. */
  public String showString(int rows, int truncate) {
    int most = Math.max(rows, 0);
    List<Row> first = limit(most + 1L).toDF().collectAsList();
    String table =
        Display.table(schema(), first.subList(0, Math.min(most, first.size())), truncate);
    return first.size() <= most
        ? table
        : table + "only showing top " + most + (most == 1 ? " row\n" : " rows\n");
  }

  /** Prints the columns and their types. */
  public void printSchema() {
    System.out.println(Display.tree(schema()));
  }

  /** Prints the physical plan, without running it. */
  public void explain() {
    System.out.println(explainString());
  }

  /** Prints the logical plans too, if {@code extended}. */
  public void explain(boolean extended) {
    explain(extended ? "extended" : "simple");
  }

  /**
   * Prints the plan in a mode: {@code simple}; {@code extended}, with the logical plans; {@code
   * formatted}, as an outline and details; or {@code analyze}, which runs the query.
   */
  public void explain(String mode) {
    System.out.println(explainString(mode));
  }

  /** Returns what {@link #explain()} prints. */
  public String explainString() {
    return explainString("simple");
  }

  /** Returns what {@link #explain(String)} prints. */
  public String explainString(String mode) {
    List<String> modes =
        Stream.of(Statement.Detail.values())
            .map(detail -> detail.name().toLowerCase(Locale.ROOT))
            .toList();
    // Spark's mode for costs adds estimates, which every mode has here.
    String name = mode.equalsIgnoreCase("cost") ? "extended" : mode.toLowerCase(Locale.ROOT);
    if (!modes.contains(name)) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "There is no mode `" + mode + "`." + NearMatch.suggest(mode, modes));
    }
    return session
        .queries()
        .explain(relation(), Statement.Detail.valueOf(name.toUpperCase(Locale.ROOT)));
  }

  /** Returns the columns and their types, as {@code [id: bigint, name: string]}. */
  @Override
  public String toString() {
    return schema().fields().stream()
        .map(field -> field.name() + ": " + field.dataType())
        .toList()
        .toString();
  }
}
