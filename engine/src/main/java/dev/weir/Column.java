package dev.weir;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.function.nested.StructEdits;
import dev.weir.expressions.function.registry.JavaFunction;
import dev.weir.planner.sql.Sql;
import dev.weir.planner.syntax.Labels;
import dev.weir.planner.syntax.Limits;
import dev.weir.planner.syntax.Ordering;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.Term;
import dev.weir.types.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable expression for a DataFrame. Where a method takes an {@code Object}, anything but a
 * Column is a constant: a string there is text, and not a column's name.
 */
public final class Column {
  private static final AtomicLong LAMBDAS = new AtomicLong();

  private final Term term;
  private final int depth;
  private final long parts;

  /** Set only on a column that says how to sort. */
  private final @Nullable Ordering ordering;

  Column(Term term) {
    this(term, 0, 1, null);
  }

  private Column(Term term, int depth, long parts, @Nullable Ordering ordering) {
    Limits.checkNesting(depth, Position.NONE);
    Limits.checkParts(parts);
    this.term = term;
    this.depth = depth;
    this.parts = parts;
    this.ordering = ordering;
  }

  /** Applies a function of the registry to columns and constants. */
  static Column call(String function, boolean distinct, @Nullable Object... arguments) {
    List<Term> terms = new ArrayList<>(arguments.length);
    int depth = 0;
    long parts = 1;
    for (Object argument : arguments) {
      Column column = functions.lit(argument);
      terms.add(column.term());
      boolean flat = (function.equals("and") || function.equals("or")) && column.isCallOf(function);
      depth = Math.max(depth, column.depth + (flat ? 0 : 1));
      parts += column.parts;
    }
    return new Column(new Term.Apply(function, terms, distinct, Position.NONE), depth, parts, null);
  }

  private boolean isCallOf(String function) {
    return term instanceof Term.Apply apply && apply.function().equals(function);
  }

  private Column apply(String function) {
    return call(function, false, this);
  }

  private Column apply(String function, @Nullable Object other) {
    return call(function, false, this, other);
  }

  Term term() {
    if (ordering != null) {
      throw new WeirException(
          ErrorCode.INVALID_QUERY, "`" + this + "` says how to sort, so only orderBy can take it.");
    }
    return term;
  }

  static List<Term> terms(Column... columns) {
    return Stream.of(columns).map(Column::term).toList();
  }

  Ordering ordering() {
    return ordering == null ? new Ordering(term, true, true) : ordering;
  }

  /** Adds. Overflow is an error, here as in all integer and decimal arithmetic. */
  public Column plus(@Nullable Object other) {
    return apply("+", other);
  }

  /** Subtracts. */
  public Column minus(@Nullable Object other) {
    return apply("-", other);
  }

  /** Multiplies. */
  public Column multiply(@Nullable Object other) {
    return apply("*", other);
  }

  /** Divides, giving a decimal for decimals and else a double. Dividing by zero is an error. */
  public Column divide(@Nullable Object other) {
    return apply("/", other);
  }

  /** Gives the remainder, which has this column's sign. */
  public Column mod(@Nullable Object other) {
    return apply("%", other);
  }

  /** Tests for equality. Like every comparison, it gives null if either side is null. */
  public Column equalTo(@Nullable Object other) {
    return apply("=", other);
  }

  /** Tests for inequality. */
  public Column notEqual(@Nullable Object other) {
    return apply("!=", other);
  }

  /** Tests for equality where null equals null, and never gives null. */
  public Column eqNullSafe(@Nullable Object other) {
    return apply("<=>", other);
  }

  /** Tests for greater than. */
  public Column gt(@Nullable Object other) {
    return apply(">", other);
  }

  /** Tests for greater than or equal. */
  public Column geq(@Nullable Object other) {
    return apply(">=", other);
  }

  /** Tests for less than. */
  public Column lt(@Nullable Object other) {
    return apply("<", other);
  }

  /** Tests for less than or equal. */
  public Column leq(@Nullable Object other) {
    return apply("<=", other);
  }

  /** Tests whether this string starts with another. */
  public Column startsWith(@Nullable Object other) {
    return apply("startswith", other);
  }

  /** Tests whether this string ends with another. */
  public Column endsWith(@Nullable Object other) {
    return apply("endswith", other);
  }

  /** Tests whether this string holds another. */
  public Column contains(@Nullable Object other) {
    return apply("contains", other);
  }

  /** Gives logical AND. The other side is computed only for rows that this one leaves undecided. */
  public Column and(Column other) {
    return apply("and", other);
  }

  /** Gives logical OR. The other side is computed only for rows that this one leaves undecided. */
  public Column or(Column other) {
    return apply("or", other);
  }

  /** Tests for null. */
  public Column isNull() {
    return apply("isnull");
  }

  /** Tests for a value. */
  public Column isNotNull() {
    return apply("isnotnull");
  }

  /** Tests for a value within two bounds, both included. */
  public Column between(@Nullable Object lower, @Nullable Object upper) {
    return new Column(Term.Apply.once(List.of(term()), geq(lower).and(leq(upper)).term()));
  }

  /** Tests for one of some values. */
  public Column isin(@Nullable Object... values) {
    return isInCollection(Arrays.asList(values));
  }

  /** Tests for one of a collection's values. */
  public Column isInCollection(Iterable<? extends @Nullable Object> values) {
    List<@Nullable Object> arguments = new ArrayList<>();
    arguments.add(this);
    values.forEach(arguments::add);
    return call("in", false, arguments.toArray());
  }

  /**
   * Matches a pattern in which {@code %} is any text, {@code _} any character, and a backslash
   * escapes.
   */
  public Column like(String pattern) {
    return apply("like", pattern);
  }

  /** Matches as {@link #like} does, in any case. */
  public Column ilike(String pattern) {
    return call("ilike", false, this, pattern);
  }

  /** Tests whether a Java regular expression matches anywhere. */
  public Column rlike(String pattern) {
    return call("rlike", false, this, pattern);
  }

  /** Keeps the bits that both integers have. */
  public Column bitwiseAND(@Nullable Object other) {
    return call("&", false, this, other);
  }

  /** Keeps the bits that either integer has. */
  public Column bitwiseOR(@Nullable Object other) {
    return call("|", false, this, other);
  }

  /** Keeps the bits that just one integer has. */
  public Column bitwiseXOR(@Nullable Object other) {
    return call("^", false, this, other);
  }

  /** Tests for NaN; false for a null. */
  public Column isNaN() {
    return functions.isnan(this);
  }

  /** Gives some characters, from a position that counts from 1. */
  public Column substr(int position, int length) {
    return call("substring", false, this, position, length);
  }

  /** Adds a branch to a column made by {@link functions#when}. */
  public Column when(Column condition, @Nullable Object value) {
    return branch("when", condition, functions.lit(value));
  }

  /** Ends a column made by {@link functions#when} with the value for all other rows. */
  public Column otherwise(@Nullable Object value) {
    return branch("otherwise", functions.lit(value));
  }

  private Column branch(String method, Column... more) {
    if (!(term() instanceof Term.Apply choice)
        || !isCallOf("case")
        || choice.arguments().size() % 2 != 0) {
      throw new WeirException(ErrorCode.INVALID_QUERY, method + "() can only follow when().");
    }
    Column added = call("case", false, (Object[]) more);
    List<Term> branches = new ArrayList<>(choice.arguments());
    branches.addAll(terms(more));
    return new Column(
        new Term.Apply("case", branches, Position.NONE),
        Math.max(depth, added.depth),
        parts + added.parts,
        null);
  }

  /** Returns a struct's field, or that of each struct in an array. */
  public Column getField(String name) {
    return apply(Builtin.FIELD.sqlName(), name);
  }

  /** Returns an array's element, counted from 0, or a map's value. */
  public Column getItem(Object key) {
    return apply(Builtin.ITEM.sqlName(), key);
  }

  /** Adds a field to a struct, or replaces it. A name with dots leads into the structs within. */
  public Column withField(String name, Column value) {
    return call(
        StructEdits.WITH, false, Stream.concat(Stream.of(this, value), path(name)).toArray());
  }

  /**
   * Leaves fields out of a struct, if it has them. A name with dots leads into the structs within.
   */
  public Column dropFields(String... names) {
    Column rest = this;
    for (String name : names) {
      rest = call(StructEdits.WITHOUT, false, Stream.concat(Stream.of(rest), path(name)).toArray());
    }
    return rest;
  }

  private static Stream<String> path(String name) {
    return ColumnNames.parse(name) instanceof Term.Name path
        ? path.parts().stream()
        : Stream.of(name);
  }

  /** Makes a lambda of some parameters, whose names no column and no other lambda can have. */
  static Column lambda(int count, Function<List<Column>, Column> body) {
    long number = LAMBDAS.incrementAndGet();
    List<String> names =
        IntStream.range(0, count).mapToObj(at -> "xyz".charAt(at) + "#" + number).toList();
    Column made = body.apply(List.of(ColumnNames.exactly(names.toArray(String[]::new))));
    return made.wrap(new Term.Lambda(names, made.term(), Position.NONE));
  }

  /** Names the columns of a function that gives rows, such as {@link functions#posexplode}. */
  public Column as(String[] names) {
    return wrap(Term.Apply.named(term(), List.of(names), Position.NONE));
  }

  /** Converts to a type. A value that does not convert is an error. */
  public Column cast(DataType type) {
    return wrap(new Term.Cast(term(), type, false, Position.NONE));
  }

  /** Converts to a type given by its name, such as {@code decimal(10,2)}. */
  public Column cast(String type) {
    return cast(Sql.type(type));
  }

  /** Converts to a type, giving null for a value that does not convert. */
  public Column try_cast(DataType type) {
    return wrap(new Term.Cast(term(), type, true, Position.NONE));
  }

  /** Converts to a type given by its name, giving null for a value that does not convert. */
  public Column try_cast(String type) {
    return try_cast(Sql.type(type));
  }

  /** Computes an aggregate or a window function over a window. */
  public Column over(WindowSpec window) {
    Term.Summary call = summary();
    return wrap(
        new Term.Summary(
            call.call(), call.within(), call.filter(), call.ignoreNulls(), window.over()));
  }

  /** Computes an aggregate of all the rows, for each of them. */
  public Column over() {
    return over(WindowSpec.EMPTY);
  }

  Column ignoringNulls(boolean ignore) {
    return wrap(new Term.Summary(summary().call(), List.of(), null, ignore, null));
  }

  private Term.Summary summary() {
    return switch (term()) {
      case Term.Apply call -> Term.Summary.of(call);
      case Term.Summary call when call.window() == null -> call;
      default ->
          throw new WeirException(
              ErrorCode.INVALID_QUERY,
              "over() can only follow an aggregate or a window function, not `" + this + "`.");
    };
  }

  /** Tests for one of the values of a DataFrame that has one column. */
  public Column isin(Dataset<?> values) {
    return wrap(values.subquery(Term.Subquery.Kind.IN, List.of(term())));
  }

  /** Names the column. */
  public Column as(String name) {
    return wrap(new Term.Alias(term(), Objects.requireNonNull(name), Position.NONE));
  }

  /** Names the column, as {@link #as} does. */
  public Column alias(String name) {
    return as(name);
  }

  /** Returns this call as one of a function that is in no registry. */
  Column calling(JavaFunction.Scalar function) {
    return new Column(
        new Term.JavaCall(function, ((Term.Apply) term).arguments()), depth, parts, null);
  }

  private Column wrap(Term outer) {
    return new Column(outer, depth + 1, parts + 1, null);
  }

  /** Sorts in ascending order, with nulls first. */
  public Column asc() {
    return sorted(true, true);
  }

  /** Sorts in ascending order, with nulls first. */
  public Column asc_nulls_first() {
    return sorted(true, true);
  }

  /** Sorts in ascending order, with nulls last. */
  public Column asc_nulls_last() {
    return sorted(true, false);
  }

  /** Sorts in descending order, with nulls last. */
  public Column desc() {
    return sorted(false, false);
  }

  /** Sorts in descending order, with nulls first. */
  public Column desc_nulls_first() {
    return sorted(false, true);
  }

  /** Sorts in descending order, with nulls last. */
  public Column desc_nulls_last() {
    return sorted(false, false);
  }

  private Column sorted(boolean ascending, boolean nullsFirst) {
    return new Column(term, depth, parts, new Ordering(term(), ascending, nullsFirst));
  }

  /** Returns the name that a result would give the column. */
  @Override
  public String toString() {
    return Labels.of(term);
  }
}
