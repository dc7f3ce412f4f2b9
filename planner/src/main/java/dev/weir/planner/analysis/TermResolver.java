package dev.weir.planner.analysis;

import dev.weir.core.Planning;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.function.logic.Control;
import dev.weir.expressions.function.registry.JavaFunction;
import dev.weir.planner.logical.Conditions;
import dev.weir.planner.logical.EqualitySets;
import dev.weir.planner.logical.Guards;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.scope.Clause;
import dev.weir.planner.scope.Field;
import dev.weir.planner.scope.Subqueries;
import dev.weir.planner.sql.Sql;
import dev.weir.planner.syntax.CallLabels;
import dev.weir.planner.syntax.NamedArguments;
import dev.weir.planner.syntax.Ordering;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.RowComparisons;
import dev.weir.planner.syntax.SqlFunction;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.Term;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.StructType;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns the terms of one clause into typed expressions. */
final class TermResolver {
  /** The functions that may be called without brackets, if no column has the name. */
  private static final Set<String> BARE_CALLS =
      Set.of(
          "current_date",
          "current_timestamp",
          "current_user",
          "session_user",
          "user",
          "grouping__id");

  private static final Set<String> ARITHMETIC =
      Set.of(
          "+",
          "-",
          "*",
          "/",
          "%",
          "mod",
          "pmod",
          "try_add",
          "try_subtract",
          "try_multiply",
          "try_divide",
          "try_mod");

  private final Analyzer analyzer;
  private final Clause clause;

  /**
   * This clause's columns that the subquery being resolved has named, even in a WITH it never uses.
   */
  private final List<ColumnRef> lent = new ArrayList<>();

  private final Guards guards;

  /** The values of the terms that an enclosing {@link Term.Apply#ONCE} has resolved. */
  private final IdentityHashMap<Term, Expression> bound = new IdentityHashMap<>();

  TermResolver(Analyzer analyzer, Clause clause) {
    this(analyzer, clause, new Guards(true));
  }

  TermResolver(Analyzer analyzer, Clause clause, Guards guards) {
    this.guards = guards;
    this.analyzer = analyzer;
    this.clause = clause;
  }

  /** Returns a resolver for terms that only the rows that reach this one's place are to see. */
  TermResolver withClause(Analyzer other, Clause names) {
    return new TermResolver(other, names, guards);
  }

  Analyzer analyzer() {
    return analyzer;
  }

  Clause clause() {
    return clause;
  }

  Expression resolve(Term term) {
    return resolve(term, false);
  }

  /** Resolves a term; with {@code onlyTruth}, a condition that may give false in place of null. */
  private Expression resolve(Term term, boolean onlyTruth) {
    Planning.hold(
        Expressions.heapBytes(
            term instanceof Term.Constant constant ? constant.literal() : Literal.NULL));
    Expression known = bound.isEmpty() ? null : bound.get(term);
    return known != null
        ? known
        : switch (term) {
          case Term.Name _, Term.FrameColumn _, Term.Ordinal _ -> reference(term);
          case Term.Constant constant -> constant.literal();
          case Term.Slot slot -> slot.parameter();
          case Term.Alias alias -> resolve(alias.operand());
          case Term.TypedText typed -> {
            Expression time = cast(Literal.of(typed.text()), typed.type(), false, term.position());
            if (time instanceof Call call && call.isCast() && call.argument(0) instanceof Literal) {
              time = constant(time, term.position());
            }
            analyzer.notes().put(term, time.sql());
            yield time;
          }
          case Term.Cast cast ->
              cast(resolve(cast.operand()), cast.type(), cast.lenient(), term.position());
          case Term.Apply apply ->
              new Summaries(this).isOne(apply.function())
                  ? new Summaries(this).resolve(Term.Summary.of(apply))
                  : scalar(apply, onlyTruth);
          case Term.Summary summary -> new Summaries(this).resolve(summary);
          case Term.JavaCall call ->
              call.function().call(call.arguments().stream().map(this::resolve).toList());
          case Term.Subquery subquery -> subquery(subquery, onlyTruth);
          case Term.Lambda _ ->
              throw term.position()
                  .error(
                      ErrorCode.INVALID_QUERY,
                      "A lambda can only follow the arrays or maps of a function such as transform.");
          case Term.Star _ ->
              throw term.position()
                  .error(
                      ErrorCode.INVALID_QUERY, "A `*` cannot stand here, " + clause.where() + ".");
        };
  }

  /**
   * A word such as 'today' reads the clock, which is asked of the catalog so that a prepared query
   * knows of it.
   */
  private Expression cast(Expression operand, DataType type, boolean lenient, Position position) {
    Expression cast = position.locate(() -> Casts.cast(operand, type, lenient));
    return operand instanceof Literal ? withClock(cast) : cast;
  }

  private Expression withClock(Expression value) {
    return !(value instanceof Call call)
        ? value
        : call.is(Builtin.CURRENT_TIMESTAMP)
            ? analyzer.functions().resolve("now", List.of())
            : Expressions.mapArguments(call, this::withClock);
  }

  private Expression reference(Term term) {
    for (TermResolver level = this; level != null; level = level.analyzer.outer()) {
      Expression parameter = level.analyzer.lambdas().find(term, this);
      if (parameter != null) {
        return parameter;
      }
      Expression found = level.clause.references().find(term);
      if (found instanceof ColumnRef column && !equals(level)) {
        level.lent.add(column);
        Field field = level.clause.scope().find(term);
        analyzer
            .notes()
            .put(term, "outer(" + (field == null ? column.name() : field.qualifiedName()) + ")");
      }
      if (found == null) {
        found = Structs.path(term, level.clause.references());
        if (found != null && term instanceof Term.Name path) {
          analyzer
              .notes()
              .put(
                  term,
                  String.join(
                      ".",
                      path.parts()
                          .subList(
                              Math.max(0, path.parts().size() - 1 - Structs.depth(found)),
                              path.parts().size())));
        }
      }
      if (found != null && !equals(level) && Expressions.readsLambdaVariable(found)) {
        throw Lambdas.outOfReach(term.position());
      }
      if (found != null) {
        return found;
      }
    }
    if (term instanceof Term.Name(List<String> parts, Position position) && parts.size() == 1) {
      String name = parts.getFirst().toLowerCase(Locale.ROOT);
      if (BARE_CALLS.contains(name)) {
        analyzer.notes().put(term, name.startsWith("grouping") ? parts.getFirst() : name + "()");
        return resolve(new Term.Apply(name.replace("__", "_"), List.of(), position));
      }
    }
    Expression ofFile = FileColumns.metadata(term, this);
    if (ofFile == null) {
      throw clause.scope().unknown(term);
    }
    return ofFile;
  }

  /** Returns how a table declared the column that a term is, if it is one. */
  Statement.@Nullable Column declaration(Term term) {
    if (term instanceof Term.Alias alias) {
      return declaration(alias.operand());
    }
    boolean named = term instanceof Term.Name || term instanceof Term.FrameColumn;
    for (TermResolver level = this; named && level != null; level = level.analyzer.outer()) {
      List<Field> found = level.clause.scope().matches(term);
      if (!found.isEmpty()) {
        return found.getFirst().origin().declared();
      }
    }
    return null;
  }

  /**
   * Resolves a select item or a grouping key of a statement's outermost SELECT. As in Spark, one
   * that is just an IN or a NOT IN of a subquery is shown as false where it is null.
   */
  Expression shown(Term term) {
    if (term instanceof Term.Alias alias) {
      return shown(alias.operand());
    }
    boolean negated =
        term instanceof Term.Apply apply
            && apply.function().equals("not")
            && apply.arguments().size() == 1;
    return (negated ? ((Term.Apply) term).arguments().getFirst() : term)
                instanceof Term.Subquery test
            && test.kind() == Term.Subquery.Kind.IN
        ? Conditions.is(resolve(term, true), true)
        : resolve(term);
  }

  /** Resolves a term that must be boolean, and that keeps the rows for which it is true. */
  Expression condition(Term term) {
    Expression condition = resolve(term, true);
    DataType.Kind kind = condition.type().kind();
    if (kind != DataType.Kind.BOOLEAN && kind != DataType.Kind.VOID) {
      throw term.position()
          .error(
              ErrorCode.TYPE_MISMATCH,
              "The condition %s must be boolean, but %s is %s."
                  .formatted(clause.where(), SqlText.quote(condition), condition.type()));
    }
    return Casts.cast(condition, DataTypes.BooleanType);
  }

  LogicalPlan.Order order(Ordering key) {
    return new LogicalPlan.Order(resolve(key.term()), !key.ascending(), key.nullsFirst());
  }

  /** Computes a resolved term that must be a constant. */
  Literal constant(Expression value, Position position) {
    if (!Expressions.isConstant(value)) {
      throw position.error(
          ErrorCode.INVALID_QUERY,
          SqlText.quote(value) + " must be a constant " + clause.where() + ".");
    }
    return position.locate(() -> analyzer.constants().evaluate(value));
  }

  /** Computes a term that must be a constant integer within bounds. */
  long integer(Term term, long least, long most) {
    Literal value = constant(resolve(term), term.position());
    if (!value.type().kind().isIntegral() || !(value.value() instanceof Number number)) {
      throw term.position()
          .error(
              ErrorCode.TYPE_MISMATCH,
              SqlText.quote(value) + " must be an integer " + clause.where() + ".");
    }
    if (number.longValue() < least || number.longValue() > most) {
      String bound = number.longValue() < least ? "at least " + least : "at most " + most;
      throw term.position()
          .error(
              ErrorCode.INVALID_ARGUMENT,
              "The number %s must be %s, not %s.".formatted(clause.where(), bound, number));
    }
    return number.longValue();
  }

  private Expression scalar(Term.Apply apply, boolean onlyTruth) {
    if (apply.function().equals(Term.Apply.ONCE)) {
      return once(
          apply.arguments().subList(0, apply.arguments().size() - 1), apply.arguments().getLast());
    }
    SqlFunction defined = analyzer.sqlFunction(apply.function());
    if (defined != null && !apply.distinct()) {
      return new SqlFunctions(analyzer).scalar(defined, apply, this);
    }
    if (isInList(apply)) {
      Position position = apply.position();
      QueryTree elements =
          new QueryTree.TableFunction("explode", apply.arguments().subList(1, 2), position);
      return subquery(
          new Term.Subquery(
              Term.Subquery.Kind.IN, apply.arguments().subList(0, 1), elements, null, position),
          onlyTruth);
    }
    if (RowComparisons.isOne(apply)) {
      return resolve(RowComparisons.expand(apply));
    }
    if (apply.isRow() || apply.function().equals(Term.Apply.STRUCT)) {
      return new Structs(this).make(apply);
    }
    if (Lambdas.takesOne(apply) && !apply.distinct()) {
      return analyzer.lambdas().resolve(apply, this);
    }
    if (apply.arguments().isEmpty()
        && Set.of("current_schema", "current_database").contains(apply.function())) {
      return Literal.of(analyzer.schema());
    }
    if (apply.function().equals(FileColumns.FILE_NAME) && apply.arguments().isEmpty()) {
      return FileColumns.fileName(apply.position(), this);
    }
    List<Expression> arguments =
        new TextFunctions(this)
            .settle(apply, new CharPadding(this).pad(apply, arguments(apply, onlyTruth)));
    CallLabels.note(apply, arguments).ifPresent(note -> analyzer.notes().put(apply, note));
    Expression call =
        apply
            .position()
            .locate(() ->
                analyzer.function(apply.function()) instanceof JavaFunction.Scalar own
                    ? own.call(arguments)
                    : analyzer.functions().resolve(apply.function(), arguments));
    if (apply.distinct()) {
      throw apply
          .position()
          .error(
              ErrorCode.INVALID_QUERY,
              "DISTINCT needs an aggregate, and `" + apply.function() + "` is not one.");
    }
    // GROUP BY and the select list must get the same expression for the same text.
    return guards.isWithin(apply.function())
        ? call
        : new EqualitySets(analyzer.constants(), onlyTruth && !clause.deferred().mergesSubqueries())
            .rewrite(call);
  }

  /**
   * Returns whether a call is an IN of one parameter, which is an array of the values to look
   * among.
   */
  private boolean isInList(Term.Apply apply) {
    if (!apply.function().equals("in") || apply.arguments().size() != 2) {
      return false;
    }
    Term list = apply.arguments().getLast();
    return (list instanceof Term.Slot || list instanceof Term.Constant)
        && resolve(list).type().kind() == DataType.Kind.ARRAY
        && resolve(apply.arguments().getFirst()).type().kind() != DataType.Kind.ARRAY;
  }

  private Expression once(List<Term> operands, Term body) {
    List<Term> fresh = operands.stream().filter(term -> !bound.containsKey(term)).toList();
    return Control.once(
        fresh.stream().map(this::resolve).toList(),
        values -> {
          for (int at = 0; at < values.size(); at++) {
            bound.put(fresh.get(at), values.get(at));
          }
          Expression built = resolve(body);
          fresh.forEach(bound::remove);
          return built;
        });
  }

  /**
   * Returns the struct whose fields a star stands for, or null if it stands for a table's columns.
   */
  @Nullable Expression structOf(Term.Star star) {
    Term.Name name = new Term.Name(star.qualifier(), star.position());
    if (star.pinned() != null || clause.scope().hasTable(star.qualifier())) {
      return null;
    }
    Expression column = clause.scope().column(name);
    Expression value = column == null ? Structs.path(name, clause.scope()::column) : column;
    return value != null && value.type() instanceof StructType && star.except().isEmpty()
        ? value
        : null;
  }

  /** Returns the fields of a star, whose table may be that of an enclosing query. */
  List<Field> expand(Term.Star star) {
    for (TermResolver level = this; level != null; level = level.analyzer.outer()) {
      if (level.clause.scope().hasTable(star.qualifier())) {
        return level.clause.scope().expand(star);
      }
    }
    return clause.scope().expand(star);
  }

  /** Resolves some terms that only the rows that meet a condition reach. */
  <T> T guardedBy(Expression condition, Supplier<T> resolution) {
    var _ = guards.enter("if", 2, List.of(condition));
    T resolved = resolution.get();
    guards.leave();
    return resolved;
  }

  /**
   * Returns whether a call gives the same for a first argument of null as for false, as {@code IS
   * TRUE} does.
   */
  private static boolean takesNullForFalse(Term.Apply call, boolean onlyTruth) {
    if (call.arguments().size() != 2
        || !(call.arguments().getLast() instanceof Term.Constant(Literal other, Position _))) {
      return false;
    }
    return switch (call.function()) {
      case "coalesce", "nvl", "ifnull" -> other.equals(Literal.FALSE);
      case "<=>" -> other.equals(Literal.TRUE);
      case "=" -> onlyTruth && other.equals(Literal.TRUE);
      default -> false;
    };
  }

  List<Expression> arguments(Term.Apply apply) {
    return arguments(apply, false);
  }

  private List<Expression> arguments(Term.Apply apply, boolean onlyTruth) {
    List<Expression> arguments = new ArrayList<>();
    NamedArguments.refuse(apply);
    List<Term> operands = apply.operands();
    if (isSelfEquality(apply.function(), operands)) {
      clause.scope().matches(operands.getFirst()).forEach(field -> arguments.add(field.column()));
      return arguments;
    }
    Guards.Branching branching = guards.enter(apply.function(), operands.size(), arguments);
    for (Term operand : operands) {
      if (operand instanceof Term.Star star && Character.isLetter(apply.function().charAt(0))) {
        expand(star).forEach(field -> arguments.add(Plans.held(field.column())));
      } else {
        arguments.add(
            resolve(
                operand,
                branching.seesOnlyTruth(onlyTruth) || takesNullForFalse(apply, onlyTruth)));
      }
    }
    guards.leave();
    if (ARITHMETIC.contains(apply.function())
        && arguments.size() == 2
        && operands.size() == 2
        && Coercion.meetAsDecimals(arguments.get(0).type(), arguments.get(1).type())) {
      // A bare constant would count for only the digits that it has, but one that was cast counts
      // for its type.
      for (int at = 0; at < 2; at++) {
        if (operands.get(at) instanceof Term.Cast) {
          arguments.set(
              at, Casts.cast(arguments.get(at), Coercion.asDecimal(arguments.get(at).type())));
        }
      }
    }
    return arguments;
  }

  /** In a DataFrame joined to itself, a column equal to itself can only mean one from each side. */
  private boolean isSelfEquality(String function, List<Term> operands) {
    return (function.equals("=") || function.equals("<=>"))
        && operands.size() == 2
        && operands.getFirst() instanceof Term.FrameColumn column
        && column.equals(operands.getLast())
        && clause.scope().matches(column).size() == 2;
  }

  private Expression subquery(Term.Subquery term, boolean onlyTruth) {
    List<Expression> values = term.operands().stream().map(this::resolve).toList();
    if (values.stream().anyMatch(Expressions::readsLambdaVariable)) {
      throw Lambdas.outOfReach(term.position());
    }
    lent.clear();
    Relation relation = analyzer.within(this).analyze(term.query());
    List<ColumnRef> columns = relation.columns();
    List<ColumnRef> read = Plans.outerColumns(relation.plan());
    analyzer
        .notes()
        .put(
            term,
            String.join(
                ", ", (read.isEmpty() ? lent : read).stream().map(ColumnRef::name).toList()));
    int wanted = Math.max(values.size(), 1);
    if (term.kind() != Term.Subquery.Kind.EXISTS && columns.size() != wanted) {
      throw term.position()
          .error(
              ErrorCode.INVALID_QUERY,
              "The subquery gives %d columns, where %d can stand."
                  .formatted(columns.size(), wanted));
    }
    // GROUP BY and the select list must get the same expression for the same text.
    boolean threeValued = !onlyTruth || clause.deferred().mergesSubqueries();
    boolean fallible =
        values.stream().anyMatch(Plans::mayFailOnRows)
            || (term.kind() == Term.Subquery.Kind.IN && !types(values).equals(types(columns)))
            || (!read.isEmpty() && Plans.anyStep(relation.plan(), Plans::mayFail));
    Expression guard = fallible ? guards.condition() : Literal.TRUE;
    Subqueries subqueries = new Subqueries(clause.deferred(), guard, analyzer.ids());
    Supplier<Expression> value =
        () ->
            switch (term.kind()) {
              case SCALAR -> subqueries.scalar(relation.plan(), columns.getFirst());
              case EXISTS -> subqueries.exists(relation.plan());
              case IN ->
                  term.position()
                      .locate(() -> subqueries.in(values, relation.plan(), columns, threeValued));
            };
    String text = term.text();
    // In the body of a function, the same text means something else for other arguments.
    return text == null
        ? value.get()
        : clause
            .deferred()
            .once(List.of(term.kind(), text, values, guard, analyzer.callers()), value);
  }

  private static List<DataType> types(List<? extends Expression> values) {
    return values.stream().map(Expression::type).toList();
  }

  /**
   * Settles the constants that some functions are given: a schema, a pattern or the name of a
   * field, as text, and a map of options.
   */
  record TextFunctions(TermResolver resolver) {
    private static final Set<String> FIELD_FIRST = Set.of("date_part", "datepart");
    private static final Set<String> READERS = Set.of("from_json", "from_csv");
    private static final Set<String> OTHERS =
        Set.of(
            "to_number", "try_to_number", "to_json", "to_csv", "schema_of_json", "schema_of_csv");

    /**
     * Returns the arguments with a null of the schema's type in its place, and the options
     * computed.
     */
    List<Expression> settle(Term.Apply call, List<Expression> given) {
      if (FIELD_FIRST.contains(call.function()) && given.size() == 2) {
        return List.of(resolver.constant(given.getFirst(), call.position()), given.getLast());
      }
      boolean reads = READERS.contains(call.function());
      if (!reads && !OTHERS.contains(call.function())) {
        return given;
      }
      List<Expression> arguments = new ArrayList<>(given);
      for (int at = 1; at < arguments.size(); at++) {
        Literal constant = resolver.constant(arguments.get(at), call.position());
        arguments.set(
            at,
            reads && at == 1 && constant.value() instanceof String schema
                ? new Literal(null, type(schema, call.position()))
                : constant);
      }
      return arguments;
    }

    /** Reads either a type or a list of columns. */
    private static DataType type(String schema, Position position) {
      try {
        return schema.matches("(?is)\\s*((array|map|struct)\\s*<.*|\\w+\\s*(\\(.*)?)")
            ? Sql.type(schema)
            : Sql.schema(schema);
      } catch (WeirException e) {
        throw position.error(
            e.code(), "In the schema '" + SqlText.shorten(schema) + "', " + e.detail());
      }
    }
  }
}
