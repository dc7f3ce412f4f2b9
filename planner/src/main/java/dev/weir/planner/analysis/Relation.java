package dev.weir.planner.analysis;

import dev.weir.expressions.ColumnRef;
import dev.weir.planner.logical.Cache;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Rewrite;
import dev.weir.planner.logical.Sharing;
import dev.weir.planner.scope.Field;
import dev.weir.planner.scope.Scope;
import dev.weir.planner.syntax.Limits;
import dev.weir.planner.syntax.Lineage;
import dev.weir.planner.syntax.Origin;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.Term;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An analysed query: its plan, and the names of its columns. Immutable. */
public final class Relation implements QueryTree.Resolved {
  private final LogicalPlan plan;
  private final List<Field> fields;
  private final int idCount;
  private final int steps;
  private final Lineage lineage;

  /** The plan of the last use in the chain that led here, which needs no more marks for sharing. */
  private final @Nullable LogicalPlan marked;

  private final String sql;

  Relation(LogicalPlan plan, List<Field> fields, int idCount, int steps, Lineage lineage) {
    this(plan, fields, idCount, steps, lineage, null, "");
  }

  private Relation(
      LogicalPlan plan,
      List<Field> fields,
      int idCount,
      int steps,
      Lineage lineage,
      @Nullable LogicalPlan marked,
      String sql) {
    this.marked = marked;
    this.sql = sql;
    Limits.checkSteps(steps);
    this.plan = plan;
    this.fields = fields;
    this.idCount = idCount;
    this.steps = steps;
    this.lineage = lineage;
    if (fields.size() > Limits.COLUMNS) {
      int visible = 0;
      for (Field field : fields) {
        visible += field.isVisible() ? 1 : 0;
      }
      Limits.checkColumns(visible);
    }
  }

  /** Returns a relation with no input, whose fields are named after some columns. */
  static Relation of(LogicalPlan plan, List<ColumnRef> columns, ColumnIds ids) {
    List<Field> fields = columns.stream().map(column -> Field.of(column.name(), column)).toList();
    ids.reserve(1);
    return new Relation(plan, fields, ids.count(), 0, new Lineage(null));
  }

  /** Returns the next step of a chain. A step that merges into the one before adds no depth. */
  @SuppressWarnings("ReferenceEquality") // Comparing plans by value would walk them.
  Relation then(LogicalPlan next, List<Field> nextFields, ColumnIds ids) {
    boolean merged =
        next == plan
            || (next instanceof LogicalPlan.Unary above
                && plan instanceof LogicalPlan.Unary below
                && above.input() == below.input());
    // Each operation takes an id too, so that the count of ids bounds the size of the plan.
    ids.reserve(merged ? 0 : 1);
    return then(next, nextFields, ids, steps + (merged ? 0 : 1));
  }

  Relation then(LogicalPlan next, List<Field> nextFields, ColumnIds ids, int depth) {
    return new Relation(next, nextFields, ids.count(), depth, new Lineage(lineage), marked, "");
  }

  /** Returns the same relation, which profiles know by a statement's text. */
  public Relation writtenAs(String text) {
    return new Relation(plan, fields, idCount, steps, lineage, marked, text);
  }

  /** Returns the statement whose rows, or first rows, these are; or nothing. */
  public String sql() {
    return sql;
  }

  /** Returns the same columns, as a table declared them. */
  public Relation declared(List<Statement.Column> declarations) {
    List<Field> declared = new ArrayList<>();
    for (Field field : visible()) {
      declared.add(
          Field.of(field.name(), field.column(), new Origin(declarations.get(declared.size()))));
    }
    return new Relation(plan, declared, idCount, steps, lineage);
  }

  /** Returns each column as its table declared it, or else as if one had. */
  public List<Statement.Column> declarations() {
    List<StructField> columns = schema().fields();
    List<Statement.Column> all = new ArrayList<>();
    for (Field field : visible()) {
      StructField column = columns.get(all.size());
      Statement.Column declared = field.origin().declared();
      all.add(
          declared == null || !declared.field().dataType().equals(column.dataType())
              ? new Statement.Column(column)
              : new Statement.Column(
                  column, declared.length(), declared.padded(), declared.comment()));
    }
    return all;
  }

  /**
   * Returns one use of this relation, with new ids, for a plan that may already have its own.
   *
   * @param firstId the least id that it made itself
   */
  Relation reused(int firstId, ColumnIds ids) {
    int offset = ids.reserve(idCount - firstId) - firstId;
    LogicalPlan use = Sharing.mark(plan, this, marked);
    if (offset == 0) {
      return new Relation(use, fields, ids.count(), steps, lineage, use, sql);
    }
    Rewrite shift =
        Rewrite.ofColumns(column ->
            column.index() < firstId ? column : column.withIndex(column.index() + offset));
    return new Relation(
        Plans.mapAll(use, value -> shift.apply(Plans.held(value))),
        fields.stream().map(field -> field.with(shift.column(field.column()))).toList(),
        ids.count(),
        steps,
        lineage);
  }

  /** Returns the same rows and columns, read from a cache whenever that has them. */
  public Relation cachedIn(Cache cache) {
    return new Relation(
        new LogicalPlan.Cached(Sharing.mark(plan, this), columns(), cache),
        visible(),
        idCount,
        steps + 1,
        lineage);
  }

  /**
   * Returns the same columns from a plan whose expressions are rewritten to others of the same
   * types.
   */
  public Relation rewritten(Rewrite rewrite) {
    return withPlan(Plans.mapAll(plan, rewrite));
  }

  /** Returns the same columns from a plan that gives the same rows, and has no other ids. */
  public Relation withPlan(LogicalPlan other) {
    return new Relation(other, fields, idCount, steps, lineage, null, sql);
  }

  public LogicalPlan plan() {
    return plan;
  }

  /** Returns a number above every id in the plan. */
  public int idCount() {
    return idCount;
  }

  /** Returns the result's columns, in order and under the names that it shows. */
  public List<ColumnRef> columns() {
    return visible().stream()
        .map(field ->
            new ColumnRef(
                field.column().index(),
                field.name(),
                field.column().type(),
                field.column().nullable()))
        .toList();
  }

  public StructType schema() {
    return new StructType(
        columns().stream()
            .map(column -> new StructField(column.name(), column.type(), column.nullable()))
            .toList());
  }

  /** Pins a name or a star to this relation's own columns, even where it is joined to itself. */
  public Term column(Term reference) {
    Scope scope = new Scope(fields, false);
    if (reference instanceof Term.Name name
        && scope.matches(name).isEmpty()
        && Structs.path(name, scope::column) != null) {
      Term whole =
          column(new Term.Name(name.parts().subList(0, name.parts().size() - 1), name.position()));
      return new Term.Alias(
          Term.Apply.field(whole, name.last(), name.position()), name.last(), name.position());
    }
    return reference instanceof Term.Star star
        ? new Term.Star(
            star.qualifier(),
            scope.expand(star).stream().map(this::pinned).toList(),
            List.of(),
            Position.NONE)
        : pinned(scope.require(reference));
  }

  Term pinned(Field field) {
    return new Term.FrameColumn(lineage, field.origin(), field.name());
  }

  List<Field> fields() {
    return fields;
  }

  List<Field> visible() {
    return fields.stream().filter(Field::isVisible).toList();
  }

  int steps() {
    return steps;
  }

  Lineage lineage() {
    return lineage;
  }
}
