package dev.weir.expressions.function.logic;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.kernel.BlendEvaluator;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Values;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A long CASE that maps constants to constants. One lookup gives each row its code in a dictionary
 * of the results.
 */
final class CaseLookup implements Evaluator {
  private static final int LEAST_BRANCHES = 8;

  private final Evaluator positions;

  /** The result for all other values, and then that for each constant. */
  private final List<Literal> results;

  private final Vector entries;
  private final Vector result;
  private final long entriesId = Vector.newDictionaryId();
  private boolean filled;

  private CaseLookup(List<Expression> lookup, List<Literal> results, CompileContext context) {
    positions = Membership.positions(lookup, context);
    this.results = results;
    Workspace workspace = context.workspace();
    entries = new Vector(results.getFirst().type(), workspace);
    result = new Vector(entries.type(), workspace);
  }

  /** Returns the best evaluator for a CASE. */
  static Evaluator orBranches(Call call, CompileContext context) {
    List<Expression> parts = call.arguments();
    if (parts.size() < 2 * LEAST_BRANCHES
        || parts.size() % 2 == 0
        || call.type().kind().isNested()
        || Expressions.isVolatile(call)
        || !(parts.getLast() instanceof Literal otherwise)) {
      return BlendEvaluator.orBranches(call, context);
    }
    List<Expression> lookup = new ArrayList<>();
    List<Literal> results = new ArrayList<>(List.of(otherwise));
    for (int at = 0; at + 1 < parts.size(); at += 2) {
      if (!(parts.get(at) instanceof Call test && (test.is(Builtin.EQUAL) || test.is(Builtin.IN)))
          || !(parts.get(at + 1) instanceof Literal outcome)
          || (at > 0 && !test.argument(0).equals(lookup.getFirst()))
          || !test.arguments().stream()
              .skip(1)
              .allMatch(value -> value instanceof Literal && !value.nullable())) {
        return BlendEvaluator.orBranches(call, context);
      }
      lookup.addAll(test.arguments().subList(at == 0 ? 0 : 1, test.arguments().size()));
      results.addAll(Collections.nCopies(test.arguments().size() - 1, outcome));
    }
    return new CaseLookup(lookup, results, context);
  }

  @Override
  public Vector evaluate(Batch input) {
    if (!filled) {
      entries.start(results.size());
      for (int at = 0; at < results.size(); at++) {
        Values.set(entries, at, results.get(at).value());
      }
      filled = true;
    }
    long codes = positions.evaluate(input).values();
    Raw.copy(codes, result.startDictionary(input.size(), entries, entriesId), 4L * input.size());
    return result;
  }
}
