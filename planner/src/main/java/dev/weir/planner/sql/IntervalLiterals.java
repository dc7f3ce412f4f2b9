package dev.weir.planner.sql;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.text.IntervalText;
import dev.weir.planner.sql.grammar.SqlParser;
import dev.weir.types.IntervalType;
import java.util.List;
import java.util.stream.Collectors;

/** The constants that follow the word INTERVAL. */
final class IntervalLiterals {
  private IntervalLiterals() {}

  static Literal of(SqlParser.IntervalContext written) {
    List<SqlParser.IntervalPartContext> parts = written.intervalPart();
    Literal interval;
    if (parts.isEmpty()) {
      interval = IntervalText.units(ConstantText.string(written.STRING().getText()), Literal::new);
    } else if (written.TO() == null) {
      interval =
          IntervalText.units(
              parts.stream().map(IntervalLiterals::units).collect(Collectors.joining(" ")),
              Literal::new);
    } else {
      SqlParser.IntervalPartContext part = parts.getFirst();
      IntervalType type = TypeNames.interval(part.UNIT(), written.UNIT());
      Object value =
          parts.size() == 1 && part.STRING() != null
              ? IntervalText.fields(amount(part), isNegated(part), type)
              : null;
      interval = value == null ? null : new Literal(value, type);
    }
    if (interval == null) {
      String text =
          written
              .getStart()
              .getInputStream()
              .getText(
                  org.antlr.v4.runtime.misc.Interval.of(
                      written.getStart().getStartIndex(), written.getStop().getStopIndex()));
      throw Tokens.position(written)
          .error(
              ErrorCode.SYNTAX_ERROR,
              SqlText.shorten(text)
                  + " is not a valid interval, or is too long a one. Write one such as INTERVAL 3 DAYS.");
    }
    return interval;
  }

  private static boolean isNegated(SqlParser.IntervalPartContext part) {
    return part.getStart().getText().equals("-");
  }

  private static String amount(SqlParser.IntervalPartContext part) {
    return part.STRING() == null
        ? part.NUMBER().getText()
        : ConstantText.string(part.STRING().getText()).trim();
  }

  private static String units(SqlParser.IntervalPartContext part) {
    String amount = amount(part);
    // Units within the quotes would run on into the one that follows them.
    String number = amount.chars().anyMatch(Character::isLetter) ? "?" : amount;
    return (!isNegated(part) ? number : number.startsWith("-") ? number.substring(1) : "-" + number)
        + " "
        + part.UNIT().getText();
  }
}
