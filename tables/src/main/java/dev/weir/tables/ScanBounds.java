package dev.weir.tables;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.Parameter;
import dev.weir.expressions.ParameterValues;
import dev.weir.expressions.eval.EvaluationContext;
import dev.weir.expressions.eval.Projection;
import dev.weir.types.DataTypes;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Values;
import dev.weir.vectors.Vector;
import dev.weir.vectors.VectorBatch;
import dev.weir.vectors.Workspace;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Works out the values of a {@link ScanAccess} for each run of a query, for one thread. */
public final class ScanBounds {
  /**
   * What a value is if computing it raises an error. That is left to the first row that meets it.
   */
  public static final Object FAILED = new Object();

  private final ScanAccess access;
  private final ParameterValues parameters;
  private final Supplier<Workspace> workspace;
  private final IdentityHashMap<Expression, Supplier<Vector>> computed = new IdentityHashMap<>();

  /** Asks for a workspace only if a value has to be computed. */
  public ScanBounds(ScanAccess access, ParameterValues parameters, Supplier<Workspace> workspace) {
    this.access = access;
    this.parameters = parameters;
    this.workspace = workspace;
  }

  public ScanAccess access() {
    return access;
  }

  /** Returns null, {@link #FAILED}, or an object of the class that the expression's type uses. */
  public @Nullable Object valueOf(Expression value) {
    if (value instanceof Literal literal) {
      return literal.value();
    }
    try {
      return value instanceof Parameter slot
          ? parameters.get(slot).value()
          : Values.get(computed.computeIfAbsent(value, this::compile).get(), 0);
    } catch (WeirException e) {
      if (e.code().category() != ErrorCode.Category.DATA
          && e.code() != ErrorCode.INVALID_ARGUMENT) {
        throw e;
      }
      return FAILED;
    }
  }

  private Supplier<Vector> compile(Expression value) {
    Workspace own = workspace.get();
    Projection projection = new Projection(List.of(value), new EvaluationContext(own, parameters));
    Batch oneRow = new VectorBatch(new StructType(), own).resize(1);
    return () -> projection.apply(oneRow).column(0);
  }

  /** Returns a scan's hints, and after them its restrictions that had no constants until now. */
  public List<Expression> hints(List<Expression> known, StructType schema, List<Integer> columns) {
    List<Expression> hints = new ArrayList<>(known);
    for (ScanAccess.Restriction restriction : access.restrictions()) {
      StructField field = schema.field(restriction.column());
      List<Expression> values = restriction.values();
      if (values.stream().allMatch(Literal.class::isInstance)) {
        continue;
      }
      List<Expression> arguments = new ArrayList<>();
      arguments.add(
          new ColumnRef(
              columns.indexOf(restriction.column()),
              field.name(),
              field.dataType(),
              field.nullable()));
      for (Expression bound : values) {
        Object value = bound.type().equals(field.dataType()) ? valueOf(bound) : null;
        if (value != null && !value.equals(FAILED)) {
          arguments.add(new Literal(value, bound.type()));
        }
      }
      if (arguments.size() > values.size()) {
        Builtin operator = values.size() == 1 ? restriction.operator() : Builtin.IN;
        hints.add(Call.of(operator, arguments, DataTypes.BooleanType));
      }
    }
    return hints;
  }
}
