package dev.weir.planner.sql;

import static dev.weir.planner.sql.Tokens.position;

import dev.weir.expressions.Literal;
import dev.weir.planner.sql.grammar.SqlParser;
import dev.weir.planner.syntax.Limits;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.Term;
import dev.weir.planner.syntax.Term.Apply;
import dev.weir.planner.syntax.Term.Constant;
import dev.weir.types.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Turns the parse trees of expressions into terms. */
final class TermBuilder {
  private int depth = -1;

  Term item(SqlParser.SelectItemContext item) {
    Term term = term(item.expression());
    ParserRuleContext alias = item.identifier() != null ? item.identifier() : item.bareAlias();
    return alias == null ? term : new Term.Alias(term, Tokens.name(alias), position(alias));
  }

  /** Builds a key of GROUP BY or ORDER BY, where a bare integer is the number of a select item. */
  Term key(SqlParser.ExpressionContext expression) {
    Term term = term(expression);
    return term instanceof Constant(Literal(Integer number, DataType _), Position position)
        ? new Term.Ordinal(number, position)
        : term;
  }

  /** Builds a row of VALUES, which needs no brackets if it has one column. */
  List<Term> row(SqlParser.ExpressionContext expression) {
    return expression instanceof SqlParser.PredicatedContext plain
            && plain.predicate() == null
            && plain.value() instanceof SqlParser.ParenthesisedContext list
        ? terms(list.expression())
        : List.of(term(expression));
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
    Limits.checkNesting(++depth, position(inner));
    Term term = inner instanceof SqlParser.ValueContext value ? value(value) : logic(inner);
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
        test = apply("like", start, value, term(like.value()), constant(escape, like));
      }
      case SqlParser.IsContext is when is.NULL() != null || is.UNKNOWN() != null -> {
        return apply(negated ? "isnotnull" : "isnull", start, value);
      }
      case SqlParser.IsContext is ->
          test = apply("<=>", start, value, constant(is.TRUE() != null, is));
      case SqlParser.DistinctFromContext distinct -> {
        test = apply("<=>", start, value, term(distinct.value()));
        negated = !negated;
      }
      default -> throw Tokens.unsupported(start, "Subqueries in expressions");
    }
    return negated ? apply("not", start, test) : test;
  }

  private Term value(SqlParser.ValueContext value) {
    Position position = position(value);
    return switch (value) {
      case SqlParser.NameContext name -> new Term.Name(Tokens.names(name.identifier()), position);
      case SqlParser.StarContext star -> new Term.Star(Tokens.names(star.identifier()), position);
      case SqlParser.BinaryContext binary ->
          apply(
              operator(binary.operator),
              binary.operator,
              term(binary.value(0)),
              term(binary.value(1)));
      case SqlParser.SignedContext signed -> signed(signed);
      case SqlParser.CallContext call ->
          new Apply(
              Tokens.lowerCaseName(call.identifier()),
              terms(call.expression()),
              call.DISTINCT() != null,
              position);
      case SqlParser.CallFromContext call ->
          new Apply(Tokens.lowerCaseName(call.identifier()), terms(call.value()), position);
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
          throw Tokens.unsupported(list.getStart(), "Rows as values");
      default -> throw Tokens.unsupported(value.getStart(), "Subqueries in expressions");
    };
  }

  private Term signed(SqlParser.SignedContext signed) {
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
