package dev.weir.planner.analysis;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Rewrite;
import dev.weir.planner.syntax.Labels;
import dev.weir.planner.syntax.Origin;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Term;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.MapType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A call of {@code explode} or its kin, which gives a row for each member of a value.
 *
 * @param all the position, and the element or the key and the value
 * @param shown those of them that the function gives
 */
record Generation(Expression value, List<ColumnRef> all, List<ColumnRef> shown, boolean outer)
    implements Deferred.Step {
  private static final Set<String> NAMES =
      Set.of("explode", "explode_outer", "posexplode", "posexplode_outer");

  static boolean isOne(String function) {
    return NAMES.contains(function);
  }

  /** Resolves a select item if it is a call of one, under any names that it was given. */
  static @Nullable Generation of(Term item, TermResolver resolver) {
    Term call = item;
    List<String> names = null;
    if (item instanceof Term.Alias alias) {
      call = alias.operand();
      names = List.of(alias.name());
    } else if (item instanceof Term.Apply several && several.function().equals(Term.Apply.NAMES)) {
      call = several.arguments().getFirst();
      names = several.arguments().stream().skip(1).map(Labels::of).toList();
      if (!(call instanceof Term.Apply named && isOne(named.function()))) {
        throw item.position()
            .error(
                ErrorCode.INVALID_QUERY, "Only explode and posexplode can be given several names.");
      }
    }
    return call instanceof Term.Apply apply && isOne(apply.function())
        ? of(apply, names, false, resolver)
        : null;
  }

  private static Generation of(
      Term.Apply call, @Nullable List<String> names, boolean keepsEmpty, TermResolver resolver) {
    List<Expression> arguments = resolver.arguments(call);
    if (arguments.size() != 1
        || !(arguments.getFirst().type() instanceof ArrayType
            || arguments.getFirst().type() instanceof MapType)) {
      throw call.position()
          .error(ErrorCode.TYPE_MISMATCH, "`" + call.function() + "` takes one array or map.");
    }
    DataType type = arguments.getFirst().type();
    boolean outer = keepsEmpty || call.function().endsWith("_outer");
    int hidden = call.function().startsWith("pos") ? 0 : 1;
    List<String> own =
        type instanceof MapType ? List.of("pos", "key", "value") : List.of("pos", "col");
    if (names != null && names.size() != own.size() - hidden) {
      throw call.position()
          .error(
              ErrorCode.INVALID_QUERY,
              "`%s` gives %d columns, but has %d names."
                  .formatted(call.function(), own.size() - hidden, names.size()));
    }
    List<ColumnRef> all = new ArrayList<>();
    for (int at = 0; at < own.size(); at++) {
      String name = names == null || at < hidden ? own.get(at) : names.get(at - hidden);
      all.add(
          resolver
              .analyzer()
              .ids()
              .column(
                  name,
                  at == 0 ? DataTypes.IntegerType : type.memberTypes().get(at - 1),
                  outer || at > 0));
    }
    return new Generation(arguments.getFirst(), all, all.subList(hidden, all.size()), outer);
  }

  /** Analyses a LATERAL VIEW, or with an input of no columns a table function. */
  static Relation view(Relation input, QueryTree.LateralView view, Analyzer analyzer) {
    TermResolver resolver =
        analyzer.resolver(input.fields(), false, "in " + view.call().function());
    if (!isOne(view.call().function())) {
      var _ = resolver.resolve(view.call());
      throw view.call()
          .position()
          .error(ErrorCode.INVALID_QUERY, "LATERAL VIEW takes explode or posexplode.");
    }
    Generation rows = of(view.call(), view.columns(), view.outer(), resolver);
    List<Field> fields = new ArrayList<>(input.fields());
    rows.shown.forEach(column ->
        fields.add(
            new Field(
                column.name(), view.name(), column, new Origin(null), Field.Visibility.VISIBLE)));
    return input.then(
        rows.over(
            resolver.clause().deferred().attach(input.plan(), rows.reads(), Rewrite.NONE),
            Rewrite.NONE),
        fields,
        analyzer.ids());
  }

  @Override
  public List<Expression> reads() {
    return List.of(value);
  }

  @Override
  public LogicalPlan over(LogicalPlan input, Rewrite rewrite) {
    return new LogicalPlan.Generate(input, rewrite.apply(value), all, outer);
  }
}
