package dev.weir.planner.analysis;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.planner.scope.Clause;
import dev.weir.planner.syntax.Labels;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The terms that make structs, and that reach into them. */
record Structs(TermResolver resolver) {
  /** Names each field after its column or alias, or else its position. */
  Expression make(Term.Apply struct) {
    List<Expression> pairs = new ArrayList<>();
    for (Term term : struct.arguments()) {
      if (term instanceof Term.Star star) {
        resolver
            .expand(star)
            .forEach(field -> pairs.addAll(List.of(Literal.of(field.name()), field.column())));
      } else {
        boolean named =
            term instanceof Term.Name
                || term instanceof Term.FrameColumn
                || term instanceof Term.Alias;
        pairs.add(Literal.of(named ? Labels.of(term) : "col" + (pairs.size() / 2 + 1)));
        pairs.add(resolver.resolve(term));
      }
    }
    return struct.position().locate(() -> Functions.call("named_struct", pairs));
  }

  /** Reads a name as a nested column and then fields, or returns null if no start of it is one. */
  static @Nullable Expression path(Term term, Clause.References columns) {
    if (term instanceof Term.Name(List<String> parts, Position position)) {
      for (int length = parts.size() - 1; length > 0; length--) {
        Expression value = columns.find(new Term.Name(parts.subList(0, length), position));
        if (value != null && value.type().kind().isNested()) {
          return fields(value, parts.subList(length, parts.size()), position);
        }
      }
    }
    return null;
  }

  /** Returns a field of a field, and so on, of a value. */
  static Expression fields(Expression value, List<String> names, Position position) {
    Expression part = value;
    for (String name : names) {
      Expression whole = part;
      part = position.locate(() -> field(whole, name));
    }
    return part;
  }

  /** Returns how many fields deep a value is taken from a column. */
  static int depth(Expression value) {
    return value instanceof Call call && call.is(Builtin.FIELD) ? 1 + depth(call.argument(0)) : 0;
  }

  static Expression field(Expression value, String name) {
    return Functions.call(Builtin.FIELD, value, Literal.of(name));
  }
}
