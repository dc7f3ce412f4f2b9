package dev.weir.planner.syntax;

import dev.weir.expressions.relation.Distribution;
import dev.weir.expressions.relation.JoinType;
import dev.weir.expressions.relation.PartitionFunction;
import dev.weir.tables.Table;
import dev.weir.types.StructType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A query whose names are not yet resolved. SQL and DataFrame calls both build these. */
public sealed interface QueryTree {
  /** A query that was analysed before: the DataFrame that a method was called on. */
  record Analyzed(Resolved relation) implements QueryTree {}

  /** What the analyser gives, as far as the syntax needs to know. */
  interface Resolved {}

  /** A view or a WITH query by its name, or a file as {@code format.path} with some options. */
  record Named(List<String> parts, Map<String, String> options, Position position)
      implements QueryTree {
    public Named(List<String> parts, Position position) {
      this(parts, Map.of(), position);
    }
  }

  record Stored(Table table) implements QueryTree {}

  /** The input of a SELECT with no FROM. */
  record OneRow() implements QueryTree {}

  record Rows(List<List<Term>> rows, Position position) implements QueryTree {}

  record TableFunction(String name, List<Term> arguments, Position position) implements QueryTree {}

  /** Hides the qualifiers within, and may give a new one and new column names. */
  record Aliased(
      QueryTree input, @Nullable String name, @Nullable List<String> columns, Position position)
      implements QueryTree {}

  /** Is like an alias that may have a schema before it. */
  record Qualified(QueryTree input, List<String> name) implements QueryTree {}

  record With(List<Aliased> definitions, QueryTree body) implements QueryTree {}

  /**
   * A query of WITH RECURSIVE, which may read the rows that it has just given.
   *
   * @param levels the most that it may take, if it says
   */
  record Recursive(Aliased definition, @Nullable Term levels) implements QueryTree {}

  record Where(QueryTree input, Term condition) implements QueryTree {}

  /**
   * A select list with the clauses that can see both it and its input.
   *
   * @param groups null unless there is a grouping; aggregates and HAVING imply an empty one
   */
  record Select(
      QueryTree input,
      List<Term> items,
      @Nullable GroupBy groups,
      @Nullable Term having,
      @Nullable Term qualify,
      boolean distinct,
      List<Ordering> order)
      implements QueryTree {
    public Select(QueryTree input, List<Term> items, @Nullable GroupBy groups) {
      this(input, items, groups, null, null, false, List.of());
    }
  }

  record Join(QueryTree left, QueryTree right, JoinType type, Criteria criteria, Position position)
      implements QueryTree {}

  /** Which pairs of rows a join matches. */
  sealed interface Criteria {
    record On(Term condition) implements Criteria {}

    /** Equal in these columns, which the result has once. With none, every pair matches. */
    record Using(List<String> columns) implements Criteria {}

    /** Using every column that both sides have. */
    record Natural() implements Criteria {}

    /**
     * Matches a left row with only the nearest right row that meets other criteria. Those have one
     * inequality, which for USING is that the left's last column is at least the right's.
     *
     * @param tolerance how far apart the two may be, or null for any distance
     */
    record AsOf(Criteria candidates, @Nullable Term tolerance) implements Criteria {}
  }

  /** UNION ALL, by position. */
  record Union(List<QueryTree> inputs, Position position) implements QueryTree {}

  /** INTERSECT, or else EXCEPT. */
  record Compare(QueryTree left, QueryTree right, boolean intersect, boolean all, Position position)
      implements QueryTree {}

  /** The right side of a join, which may read the columns of the left. */
  record Lateral(QueryTree input) implements QueryTree {}

  /** Adds the columns of a generator, under a qualifier and perhaps new names. */
  record LateralView(
      QueryTree input,
      Term.Apply call,
      boolean outer,
      @Nullable String name,
      @Nullable List<String> columns)
      implements QueryTree {}

  record Distinct(QueryTree input) implements QueryTree {}

  /** Keeps one whole row for each value of some keys: the first in an order, if there is one. */
  record DistinctOn(QueryTree input, List<Term> keys, List<Ordering> order) implements QueryTree {}

  record Sort(QueryTree input, List<Ordering> order) implements QueryTree {}

  record Limit(QueryTree input, @Nullable Term offset, @Nullable Term limit) implements QueryTree {}

  /** Without a number of partitions, the settings or the size decide. */
  record Repartition(
      QueryTree input, Distribution distribution, @Nullable Term partitions, List<Ordering> keys)
      implements QueryTree {}

  record Coalesce(QueryTree input, Term partitions) implements QueryTree {}

  /** Has the sort that a query ends with order each partition by itself. */
  record WithinPartitions(QueryTree sorted) implements QueryTree {}

  record MapPartitions(QueryTree input, PartitionFunction function, StructType schema)
      implements QueryTree {}

  /**
   * Advice by one of Spark's names for it. A join hint is about the input, and has no arguments.
   */
  record Hint(QueryTree input, String name, List<Term> arguments) implements QueryTree {}

  /** Tells whoever reads the plan why a hint was not followed. */
  record Note(QueryTree input, String text) implements QueryTree {}

  /** Has the join that a query ends with fail if a key comes twice on some of its sides. */
  record Validated(QueryTree joined, boolean leftUnique, boolean rightUnique)
      implements QueryTree {}

  /** Has the aggregation that a query ends with first spread each group over some salts. */
  record Salted(QueryTree aggregated, int salts) implements QueryTree {}

  /** Replaces the columns of this name, or adds one at the end. */
  record WithColumn(QueryTree input, String name, Term value) implements QueryTree {}

  /** Renames the columns of a name, if there are any. */
  record Rename(QueryTree input, String from, String to) implements QueryTree {}

  /** Leaves out those of the columns that exist. */
  record Drop(QueryTree input, List<Term> columns) implements QueryTree {}

  /** Adds columns, as a select list does after a star, and keeps every table's name in reach. */
  record Extend(QueryTree input, List<Term> items) implements QueryTree {}

  /** Gives a column that exists another value. Under its table's name it keeps the old one. */
  record Assign(QueryTree input, Term.Name column, Term value) implements QueryTree {}

  /** Leaves out columns that must exist. They stay in reach under their tables' names. */
  record Remove(QueryTree input, List<Term.Name> columns) implements QueryTree {}

  /**
   * Gives some keys, which may have aliases or be the numbers of input columns, and then some
   * aggregates.
   */
  record Summarize(QueryTree input, List<Term> keys, List<Term> results) implements QueryTree {}

  /**
   * Makes columns of the aggregates for each of some values, in groups of all the columns that it
   * does not read.
   *
   * @param choices each a constant, or for several columns a list of them, and perhaps an alias
   */
  record Pivot(QueryTree input, List<Term> results, List<Term.Name> columns, List<Term> choices)
      implements QueryTree {}

  /** Turns each set of columns into a row, with the set's label and its values. */
  record Unpivot(
      QueryTree input,
      String label,
      List<String> values,
      List<ColumnSet> sets,
      boolean keepsNulls,
      Position position)
      implements QueryTree {}

  /** Some columns, and what to call them if not by their names. */
  record ColumnSet(List<Term.Name> columns, @Nullable String label) {}
}
