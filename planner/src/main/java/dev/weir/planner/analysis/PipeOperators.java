package dev.weir.planner.analysis;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.nested.StructEdits;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.scope.Field;
import dev.weir.planner.scope.Scope;
import dev.weir.planner.syntax.GroupBy;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Term;
import java.util.ArrayList;
import java.util.List;

/** Analyses the pipe operators that no clause of a SELECT stands for. */
record PipeOperators(Analyzer analyzer) {
  Relation extend(Relation input, QueryTree.Extend extend) {
    List<Term> items =
        Plans.joined(input.visible().stream().map(input::pinned).toList(), extend.items());
    Relation all = select(input, new QueryTree.Select(extend.input(), items, null));
    if (Plans.columnIds(all.plan()).containsAll(Plans.ids(input.columns()))) {
      List<Field> added = all.visible().subList(input.visible().size(), all.visible().size());
      return all.then(all.plan(), Plans.joined(inReach(input), added), analyzer.ids());
    }
    throw extend
        .items()
        .getFirst()
        .position()
        .error(ErrorCode.INVALID_QUERY, "EXTEND cannot aggregate. Use AGGREGATE.");
  }

  Relation assign(Relation input, QueryTree.Assign assign) {
    if (assign.column().parts().size() > 1) {
      throw assign
          .column()
          .position()
          .error(
              ErrorCode.INVALID_QUERY,
              "SET takes the bare name of a column, and not `"
                  + String.join(".", assign.column().parts())
                  + "`.");
    }
    Field old = new Scope(input.fields(), false).require(assign.column());
    Relation extended =
        extend(
            input,
            new QueryTree.Extend(
                assign.input(),
                List.of(new Term.Alias(assign.value(), old.name(), assign.column().position()))));
    List<Field> fields = new ArrayList<>(hiding(input, old));
    fields.add(inReach(input).indexOf(old), extended.fields().getLast());
    return extended.then(extended.plan(), fields, analyzer.ids());
  }

  Relation remove(Relation input, QueryTree.Remove remove) {
    Relation rest = input;
    for (Term.Name column : remove.columns()) {
      boolean isField =
          column.parts().size() > 1 && new Scope(rest.fields(), false).matches(column).isEmpty();
      rest =
          isField
              ? withoutField(rest, remove.input(), column)
              : rest.then(
                  rest.plan(),
                  hiding(rest, new Scope(rest.fields(), false).require(column)),
                  analyzer.ids());
    }
    return rest;
  }

  private Relation withoutField(Relation input, QueryTree written, Term.Name path) {
    // This fails if there is no such field.
    var _ = analyzer.resolver(input.fields(), false, "in DROP").resolve(path);
    Term.Name struct = new Term.Name(path.parts().subList(0, 1), path.position());
    List<Term> arguments = new ArrayList<>(List.of(struct));
    path.parts().stream()
        .skip(1)
        .forEach(name -> arguments.add(new Term.Constant(Literal.of(name), path.position())));
    return assign(
        input,
        new QueryTree.Assign(
            written, struct, new Term.Apply(StructEdits.WITHOUT, arguments, path.position())));
  }

  Relation summarize(Relation input, QueryTree.Summarize summarize) {
    List<Field> visible = input.visible();
    List<Term> keys =
        summarize.keys().stream()
            .map(key ->
                key instanceof Term.Ordinal ordinal
                    ? input.pinned(visible.get(Reshaping.index(ordinal, visible.size())))
                    : named(key))
            .toList();
    return select(
        input,
        new QueryTree.Select(
            summarize.input(), Plans.joined(keys, summarize.results()), GroupBy.of(keys)));
  }

  /** A key that is a struct's field has the field's name, however it is written. */
  private static Term named(Term key) {
    return key instanceof Term.Apply call
            && call.function().equals(Builtin.FIELD.sqlName())
            && call.arguments().getLast() instanceof Term.Constant name
        ? new Term.Alias(key, String.valueOf(name.literal().value()), key.position())
        : key;
  }

  private Relation select(Relation input, QueryTree.Select select) {
    return new SelectAnalyzer(select, input, analyzer).analyze();
  }

  private static List<Field> inReach(Relation input) {
    return input.fields().stream()
        .filter(field -> field.visibility() != Field.Visibility.BEHIND)
        .toList();
  }

  private static List<Field> hiding(Relation input, Field hidden) {
    return inReach(input).stream()
        .map(field -> field.equals(hidden) ? field.with(Field.Visibility.QUALIFIED) : field)
        .toList();
  }
}
