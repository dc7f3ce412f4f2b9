package dev.weir.planner.sql;

import static dev.weir.planner.sql.Tokens.position;

import dev.weir.core.Planning;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Literal;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.sql.grammar.SqlParser;
import dev.weir.planner.syntax.Labels;
import dev.weir.planner.syntax.Limits;
import dev.weir.planner.syntax.NamedArguments;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.Term;
import dev.weir.planner.syntax.Term.Apply;
import dev.weir.planner.syntax.Term.Constant;
import dev.weir.types.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Turns the parse trees of expressions into terms. */
final class TermBuilder {
  /** In tokens. Keeping the text of every subquery would multiply it by the depth of nesting. */
  private static final int LONGEST_COMPARED = 500;

  private final QueryBuilder queries;
  private final Parameters parameters;

  /** Where each {@code ?} is in the text, as terms are not built in the text's order. */
  private final List<Integer> markers;

  private int depth = -1;

  TermBuilder(QueryBuilder queries, Parameters parameters, List<Integer> markers) {
    this.queries = queries;
    this.parameters = parameters;
    this.markers = markers;
  }

  Term item(SqlParser.SelectItemContext item) {
    Term term = term(item.expression());
    if (item.columnNames() != null) {
      return Apply.named(term, Tokens.names(item.columnNames().identifier()), position(item));
    }
    ParserRuleContext alias = item.anyWord() != null ? item.anyWord() : item.itemAlias();
    return alias == null ? term : new Term.Alias(term, Tokens.name(alias), position(alias));
  }

  /** Builds a key of GROUP BY or ORDER BY, where a bare integer is the number of a select item. */
  Term key(SqlParser.ExpressionContext expression) {
    Term term = term(expression);
    return !(unwrap(expression) instanceof SqlParser.ParameterContext)
            && term instanceof Constant(Literal(Integer number, DataType _), Position position)
        ? new Term.Ordinal(number, position)
        : term;
  }

  /** Builds one key, or the several of a list in brackets. */
  List<Term> keys(SqlParser.ExpressionContext expression) {
    return unwrap(expression) instanceof SqlParser.ParenthesisedContext list
        ? list.expression().stream().map(this::key).toList()
        : List.of(key(expression));
  }

  /** Builds a row of VALUES, which needs no brackets if it has one column. */
  List<Term> row(SqlParser.RowContext row) {
    return row.expression() == null
        ? row.selectItem().stream().map(this::item).toList()
        : List.of(term(row.expression()));
  }

  List<Term> terms(List<? extends ParserRuleContext> contexts) {
    List<Term> terms = new ArrayList<>(contexts.size());
    for (ParserRuleContext context : contexts) {
      terms.add(term(context));
    }
    return terms;
  }

  /** Builds an expression or a value. */
  Term term(ParserRuleContext context) {
    ParserRuleContext inner = unwrap(context);
    Planning.step();
    Limits.checkNesting(++depth, position(inner));
    Term term =
        inner instanceof SqlParser.ValueContext value
            ? SpecialCalls.withUnit(value(value))
            : logic(inner);
    depth--;
    return term;
  }

  private static ParserRuleContext unwrap(ParserRuleContext context) {
    ParserRuleContext inner = context;
    while (true) {
      if (inner instanceof SqlParser.PredicatedContext plain && plain.predicate() == null) {
        inner = plain.value();
      } else if (inner instanceof SqlParser.ParenthesisedContext list
          && list.expression(1) == null) {
        inner = list.expression(0);
      } else {
        return inner;
      }
    }
  }

  private Term logic(ParserRuleContext context) {
    if (context instanceof SqlParser.LambdaContext lambda) {
      return new Term.Lambda(
          lambda.identifier() != null
              ? List.of(Tokens.name(lambda.identifier()))
              : Tokens.names(lambda.columnNames().identifier()),
          term(lambda.expression()),
          position(lambda));
    }
    if (context instanceof SqlParser.NamedArgumentContext named) {
      return NamedArguments.of(
          Tokens.name(named.identifier()), term(named.expression()), position(named));
    }
    if (context instanceof SqlParser.NotContext not) {
      return apply("not", not.getStart(), term(not.expression()));
    }
    if (context instanceof SqlParser.PredicatedContext test) {
      return predicate(term(test.value()), test.predicate());
    }
    Token operator = ((SqlParser.ConnectiveContext) context).operator;
    List<ParserRuleContext> operands = new ArrayList<>();
    ParserRuleContext rest = context;
    while (rest instanceof SqlParser.ConnectiveContext chain
        && chain.operator.getType() == operator.getType()) {
      operands.add(chain.expression(1));
      rest = chain.expression(0);
    }
    operands.add(rest);
    return new Apply(lowerCase(operator), terms(operands.reversed()), position(context));
  }

  private Term predicate(Term value, SqlParser.PredicateContext predicate) {
    Token start = predicate.getStart();
    boolean negated = predicate.getToken(SqlParser.NOT, 0) != null;
    Term test;
    switch (predicate) {
      case SqlParser.BetweenContext range ->
          test = apply("between", start, value, term(range.value(0)), term(range.value(1)));
      case SqlParser.InListContext in -> {
        List<Term> arguments = terms(in.expression());
        arguments.addFirst(value);
        test = new Apply("in", arguments, position(start));
      }
      case SqlParser.LikeContext like -> {
        String escape = like.STRING() == null ? "\\" : ConstantText.string(like.STRING().getText());
        test =
            apply(lowerCase(like.kind), start, value, term(like.value()), constant(escape, like));
      }
      case SqlParser.LikeListContext list -> {
        List<Term> tests = new ArrayList<>();
        List<Term> patterns = terms(list.expression());
        for (Term pattern : patterns) {
          Term like = apply(lowerCase(list.kind), start, value, pattern, constant("\\", list));
          tests.add(negated ? apply("not", start, like) : like);
        }
        Term all =
            tests.size() == 1
                ? tests.getFirst()
                : Apply.once(
                    List.of(value),
                    new Apply(list.ALL() == null ? "or" : "and", tests, position(start)));
        // Spark names a list of plain patterns after the function that it runs them with.
        String label =
            (negated ? "not" : "")
                + (list.ALL() == null ? "likeany(" : "likeall(")
                + Labels.of(list.ILIKE() == null ? value : apply("lower", start, value))
                + ")";
        return patterns.stream()
                .allMatch(pattern ->
                    pattern instanceof Constant(Literal(String _, DataType _), Position _))
            ? new Term.Alias(all, label, position(start))
            : all;
      }
      case SqlParser.RegexpContext regexp ->
          test = apply("rlike", start, value, term(regexp.value()));
      case SqlParser.IsContext is when is.NULL() != null || is.UNKNOWN() != null -> {
        return apply(negated ? "isnotnull" : "isnull", start, value);
      }
      case SqlParser.IsContext is ->
          test = apply("<=>", start, value, constant(is.TRUE() != null, is));
      case SqlParser.DistinctFromContext distinct -> {
        test = apply("<=>", start, value, term(distinct.value()));
        negated = !negated;
      }
      default ->
          test =
              subquery(
                  Term.Subquery.Kind.IN,
                  value instanceof Apply row && row.isRow() ? row.arguments() : List.of(value),
                  ((SqlParser.InQueryContext) predicate).query(),
                  position(start));
    }
    return negated ? apply("not", start, test) : test;
  }

  private Term value(SqlParser.ValueContext value) {
    Position position = position(value);
    return switch (value) {
      case SqlParser.NameContext name -> new Term.Name(Tokens.names(name.identifier()), position);
      case SqlParser.StarContext star ->
          new Term.Star(
              Tokens.names(star.identifier()),
              null,
              star.qualifiedName().stream()
                  .<Term>map(name -> new Term.Name(Tokens.names(name.identifier()), position(name)))
                  .toList(),
              position);
      case SqlParser.BinaryContext binary ->
          apply(
              operator(binary.operator),
              binary.operator,
              term(binary.value(0)),
              term(binary.value(1)));
      case SqlParser.SubscriptContext item ->
          apply(
              Builtin.ITEM.sqlName(), item.getStart(), term(item.value()), term(item.expression()));
      case SqlParser.FieldContext field ->
          Apply.field(term(field.value()), Tokens.name(field.identifier()), position);
      case SqlParser.StructContext struct ->
          new Apply(Apply.STRUCT, struct.selectItem().stream().map(this::item).toList(), position);
      case SqlParser.SignedContext signed -> signed(signed);
      case SqlParser.CallContext call -> call(call);
      case SqlParser.ExistsCallContext call ->
          new Apply("exists", terms(call.expression()), position);
      case SqlParser.ParameterContext marker ->
          marker.identifier() == null
              ? parameters.at(
                  Collections.binarySearch(markers, marker.getStart().getTokenIndex()), position)
              : parameters.named(Tokens.name(marker.identifier()), position);

      case SqlParser.IntervalContext interval ->
          new Constant(IntervalLiterals.of(interval), position);
      case SqlParser.TrimContext _,
          SqlParser.PositionContext _,
          SqlParser.OverlayContext _,
          SqlParser.ClockContext _ ->
          SpecialCalls.of(value, terms(value.getRuleContexts(SqlParser.ValueContext.class)));
      case SqlParser.CaseContext choice ->
          new Apply(
              choice.operand == null ? "case" : "case of", terms(choice.expression()), position);
      case SqlParser.CastContext cast ->
          new Term.Cast(
              term(cast.expression()),
              TypeNames.type(cast.dataType()),
              cast.TRY_CAST() != null,
              position);
      case SqlParser.CastSuffixContext cast ->
          new Term.Cast(term(cast.value()), TypeNames.type(cast.dataType()), false, position);
      case SqlParser.NumberContext number ->
          new Constant(ConstantText.number(number.getText(), position), position);
      case SqlParser.StringContext string ->
          constant(
              string.STRING().stream()
                  .map(part -> ConstantText.string(part.getText()))
                  .collect(Collectors.joining()),
              string);
      case SqlParser.BinaryStringContext bytes ->
          new Constant(ConstantText.binary(bytes.getText(), position), position);
      case SqlParser.KeywordConstantContext word ->
          constant(word.NULL() != null ? null : word.TRUE() != null, word);
      case SqlParser.TypedConstantContext typed -> typed(typed);
      case SqlParser.ParenthesisedContext list ->
          new Apply("struct", terms(list.expression()), position);
      default -> {
        SqlParser.SubqueryContext subquery = (SqlParser.SubqueryContext) value;
        yield subquery(
            subquery.EXISTS() == null ? Term.Subquery.Kind.SCALAR : Term.Subquery.Kind.EXISTS,
            List.of(),
            subquery.query(),
            position);
      }
    };
  }

  private Term subquery(
      Term.Subquery.Kind kind,
      List<Term> operands,
      SqlParser.QueryContext query,
      Position position) {
    String text = query.getSourceInterval().length() <= LONGEST_COMPARED ? query.getText() : null;
    return new Term.Subquery(
        kind,
        operands,
        queries.query(query),
        text == null || text.contains("?") ? null : text,
        position);
  }

  private Term call(SqlParser.CallContext call) {
    List<SqlParser.ExpressionContext> arguments = call.expression();
    String name = FunctionBuilder.called(call.schemaPrefix(), call.identifier());
    // With a word on nulls, Spark gives these two their short names.
    Apply apply =
        new Apply(
            name.equals("substr") && call.FROM() != null
                ? "substring"
                : call.NULLS().isEmpty() ? name : name.replaceFirst("^(first|last)_value$", "$1"),
            NamedArguments.ofBuiltIn(
                name,
                terms(
                    Plans.<ParserRuleContext>joined(
                        arguments.subList(0, arguments.size() - (call.filter == null ? 0 : 1)),
                        call.value())),
                position(call)),
            call.DISTINCT() != null,
            position(call));
    Term.Summary summary =
        new Term.Summary(
            apply,
            call.sortItem().stream().map(item -> queries.clauses().ordering(item, false)).toList(),
            call.filter == null ? null : term(call.filter),
            !call.IGNORE().isEmpty(),
            call.windowSpec() == null ? null : queries.clauses().window(call.windowSpec()));
    boolean plain =
        summary.within().isEmpty()
            && summary.filter() == null
            && !summary.ignoreNulls()
            && summary.window() == null;
    return plain ? apply : summary;
  }

  private Term signed(SqlParser.SignedContext signed) {
    if (signed.operator.getText().equals("~")) {
      return apply("~", signed.operator, term(signed.value()));
    }
    boolean minus = signed.operator.getText().equals("-");
    // The smallest integer of a type can only be read with its sign.
    if (minus && signed.value() instanceof SqlParser.NumberContext) {
      return new Constant(
          ConstantText.number(signed.getText(), position(signed)), position(signed));
    }
    return apply(minus ? "negative" : "positive", signed.operator, term(signed.value()));
  }

  private static Term typed(SqlParser.TypedConstantContext typed) {
    String name = Tokens.lowerCaseName(typed.identifier());
    DataType type = TypeNames.find(name);
    if (name.equals("decimal")) {
      return new Constant(
          ConstantText.number(
              ConstantText.string(typed.STRING().getText()).strip() + "BD", position(typed)),
          position(typed));
    }
    if (type == null || !(name.equals("date") || name.startsWith("timestamp"))) {
      throw Tokens.unsupported(typed.getStart(), "Constants of the type `" + name + "`");
    }
    return new Term.TypedText(ConstantText.string(typed.STRING().getText()), type, position(typed));
  }

  private static String operator(Token token) {
    return switch (token.getText()) {
      case "==" -> "=";
      case "<>" -> "!=";
      case "||" -> "concat";
      default -> lowerCase(token);
    };
  }

  private static String lowerCase(Token token) {
    return token.getText().toLowerCase(Locale.ROOT);
  }

  private static Term constant(@Nullable Object value, ParserRuleContext context) {
    return new Constant(Literal.of(value), position(context));
  }

  private static Term apply(String function, Token token, Term... arguments) {
    return new Apply(function, List.of(arguments), position(token));
  }
}
