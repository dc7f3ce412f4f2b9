package dev.weir.planner.analysis;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Expression;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.nested.HigherOrder;
import dev.weir.expressions.function.nested.Lambda;
import dev.weir.planner.syntax.Labels;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.Term;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The lambdas of one query whose bodies are being resolved, and the calls that take them. */
final class Lambdas {
  /** The parameters of one, which only the resolver that met it may read. */
  private record Parameters(TermResolver owner, Map<String, Expression> values) {}

  /** Innermost first. */
  private final Deque<Parameters> open = new ArrayDeque<>();

  /** How many are open in the queries that called the function whose body this is. */
  private final int enclosing;

  Lambdas(int enclosing) {
    this.enclosing = enclosing;
  }

  int depth() {
    return enclosing + open.size();
  }

  static boolean takesOne(Term.Apply call) {
    return HigherOrder.valueCount(call.function()).isPresent()
        && call.arguments().stream().anyMatch(Term.Lambda.class::isInstance);
  }

  Expression resolve(Term.Apply call, TermResolver resolver) {
    int count = HigherOrder.valueCount(call.function()).orElseThrow();
    List<Expression> values =
        call.arguments().stream().limit(count).map(resolver::resolve).toList();
    List<Lambda> lambdas =
        call.arguments().stream()
            .skip(count)
            .map(term ->
                term instanceof Term.Lambda written
                    ? new Written(written, depth(), resolver)
                    : HigherOrder.constant(resolver.resolve(term)))
            .toList();
    try {
      return HigherOrder.resolve(
          new Arguments(resolver.analyzer().functions(), call.function(), values), lambdas);
    } catch (WeirException e) {
      // An error in a body has its own place.
      throw Position.isPlaced(e) ? e : call.position().error(e.code(), e.detail());
    }
  }

  private final class Written implements Lambda {
    private final Term.Lambda term;
    private final int level;
    private final TermResolver resolver;

    Written(Term.Lambda term, int level, TermResolver resolver) {
      this.term = term;
      this.level = level;
      this.resolver = resolver;
    }

    @Override
    public int level() {
      return level;
    }

    @Override
    public List<String> parameters() {
      return term.parameters();
    }

    @Override
    public Expression body(List<Expression> values) {
      Map<String, Expression> named = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      for (String name : term.parameters()) {
        if (named.put(name, values.get(named.size())) != null) {
          throw term.position()
              .error(ErrorCode.INVALID_QUERY, "A lambda has two parameters named `" + name + "`.");
        }
      }
      open.push(new Parameters(resolver, named));
      Expression body = resolver.resolve(term.body());
      open.pop();
      return body;
    }
  }

  /** Returns the parameter that a name is, or the field of one; or null if it is neither. */
  @Nullable Expression find(Term reference, TermResolver reader) {
    if (!(reference instanceof Term.Name(List<String> parts, Position position))) {
      return null;
    }
    for (Parameters lambda : open) {
      Expression value = lambda.values.get(parts.getFirst());
      if (value != null) {
        if (!lambda.owner.equals(reader)) {
          throw outOfReach(position);
        }
        reader
            .analyzer()
            .notes()
            .put(
                reference,
                Labels.LAMBDA_VARIABLE
                    + String.join(".", parts).substring(parts.getFirst().length()));
        return Structs.fields(value, parts.subList(1, parts.size()), position);
      }
    }
    return null;
  }

  static WeirException outOfReach(Position position) {
    return position.error(
        ErrorCode.INVALID_QUERY,
        "A lambda's parameter cannot be used in an aggregate, a window function or a subquery.");
  }
}
