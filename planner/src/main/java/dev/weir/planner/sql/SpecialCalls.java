package dev.weir.planner.sql;

import dev.weir.expressions.Literal;
import dev.weir.planner.sql.grammar.SqlParser;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The calls that SQL writes with words of their own. */
final class SpecialCalls {
  private static final Set<String> UNIT_FIRST =
      Set.of(
          "timestampadd",
          "timestampdiff",
          "timediff",
          "dateadd",
          "date_add",
          "datediff",
          "date_diff");

  private SpecialCalls() {}

  static Term of(SqlParser.ValueContext call, List<Term> operands) {
    Position position = Tokens.position(call);
    return switch (call) {
      case SqlParser.TrimContext trim ->
          new Term.Apply(
              trim.LEADING() != null ? "ltrim" : trim.TRAILING() != null ? "rtrim" : "trim",
              operands,
              position);
      case SqlParser.PositionContext _ -> new Term.Apply("locate", operands, position);
      default ->
          new Term.Apply(call.getStart().getText().toLowerCase(Locale.ROOT), operands, position);
    };
  }

  /** Makes text of the bare word in {@code extract(year FROM d)} or {@code datediff(day, a, b)}. */
  static Term withUnit(Term term) {
    if (term instanceof Term.Apply call
        && (call.function().equals("extract")
            ? call.arguments().size() == 2
            : UNIT_FIRST.contains(call.function()) && call.arguments().size() == 3)
        && call.arguments().getFirst() instanceof Term.Name word) {
      List<Term> arguments = new ArrayList<>(call.arguments());
      arguments.set(0, new Term.Constant(Literal.of(word.last()), word.position()));
      return new Term.Apply(call.function(), arguments, call.distinct(), call.position());
    }
    return term;
  }
}
