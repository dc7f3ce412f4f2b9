package dev.weir.planner.syntax;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Literal;
import dev.weir.expressions.Parameter;
import dev.weir.expressions.function.nested.FieldsByName;
import dev.weir.expressions.function.registry.JavaFunction;
import dev.weir.types.DataType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An expression whose names and types are not yet known. Operators are calls. */
public sealed interface Term {
  Position position();

  /** A column, with the qualifiers written before it. */
  record Name(List<String> parts, Position position) implements Term {
    public String last() {
      return parts.getLast();
    }
  }

  /**
   * Every column, or those of one table.
   *
   * @param pinned if the star was taken from a DataFrame, the columns that it stood for there
   */
  record Star(
      List<String> qualifier, @Nullable List<Term> pinned, List<Term> except, Position position)
      implements Term {
    public Star(List<String> qualifier, Position position) {
      this(qualifier, null, List.of(), position);
    }
  }

  record Constant(Literal literal, Position position) implements Term {}

  record Slot(Parameter parameter, Position position) implements Term {}

  /** A date or timestamp constant, still as its text. */
  record TypedText(String text, DataType type, Position position) implements Term {}

  /** A select item by its number, from 1, in GROUP BY or ORDER BY. */
  record Ordinal(int number, Position position) implements Term {}

  record Apply(String function, List<Term> arguments, boolean distinct, Position position)
      implements Term {
    public Apply(String function, List<Term> arguments, Position position) {
      this(function, arguments, false, position);
    }

    /**
     * A call of {@code struct}, which unlike a list in brackets is never compared field by field.
     */
    public static final String STRUCT = "struct of";

    /**
     * Some operands, and then a term that holds those very objects, several times. Each is computed
     * once.
     */
    public static final String ONCE = "with operands";

    /** A generator, and then a constant for each of the names that its columns get. */
    public static final String NAMES = "named columns";

    public static Apply field(Term struct, String name, Position position) {
      return new Apply(
          Builtin.FIELD.sqlName(),
          List.of(struct, new Constant(Literal.of(name), position)),
          position);
    }

    public static Apply once(List<Term> operands, Term body) {
      return new Apply(
          ONCE, Stream.concat(operands.stream(), Stream.of(body)).toList(), body.position());
    }

    /**
     * Puts the fields of a value's structs in the order of a type's; if {@code lenient}, the two
     * may have different ones.
     */
    public static Term fieldsByName(Term value, DataType type, boolean lenient) {
      Position at = value.position();
      return type.holds(DataType.Kind.STRUCT)
          ? new Apply(
              FieldsByName.NAME,
              List.of(
                  value,
                  new Constant(new Literal(null, type), at),
                  new Constant(Literal.of(lenient), at)),
              at)
          : value;
    }

    public static Apply named(Term generator, List<String> names, Position position) {
      Stream<Term> constants = names.stream().map(name -> new Constant(Literal.of(name), position));
      return new Apply(NAMES, Stream.concat(Stream.of(generator), constants).toList(), position);
    }

    /** Returns whether this is {@code count(*)}. */
    public boolean countsRows() {
      return function.equals("count")
          && !distinct
          && arguments.size() == 1
          && arguments.getFirst() instanceof Star star
          && star.qualifier().isEmpty();
    }

    /** Returns whether this is a list in brackets. */
    public boolean isRow() {
      return function.equals("struct");
    }

    /** Returns the arguments, with those of a chain of ANDs, or of ORs, as one list. */
    public List<Term> operands() {
      if (!function.equals("and") && !function.equals("or")) {
        return arguments;
      }
      List<Term> operands = new ArrayList<>();
      Deque<Term> pending = new ArrayDeque<>(arguments);
      while (!pending.isEmpty()) {
        Term next = pending.pop();
        if (next instanceof Apply apply && apply.function.equals(function)) {
          apply.arguments.reversed().forEach(pending::push);
        } else {
          operands.add(next);
        }
      }
      return operands;
    }
  }

  /**
   * A call of an aggregate or window function, with the clauses that follow its arguments.
   *
   * @param within the order of WITHIN GROUP
   */
  record Summary(
      Apply call,
      List<Ordering> within,
      @Nullable Term filter,
      boolean ignoreNulls,
      @Nullable Over window)
      implements Term {
    public static Summary of(Apply call) {
      return new Summary(call, List.of(), null, false, null);
    }

    @Override
    public Position position() {
      return call.position();
    }
  }

  /**
   * A query within an expression.
   *
   * @param operands what stands before IN
   * @param text by which GROUP BY knows it for the same as one in the select list, or null
   */
  record Subquery(
      Kind kind, List<Term> operands, QueryTree query, @Nullable String text, Position position)
      implements Term {
    public enum Kind {
      SCALAR,
      EXISTS,
      IN
    }
  }

  /** A function of some parameters, which stands as an argument of another. */
  record Lambda(List<String> parameters, Term body, Position position) implements Term {}

  /** A call of a caller's function that has not been registered. */
  record JavaCall(JavaFunction.Scalar function, List<Term> arguments) implements Term {
    @Override
    public Position position() {
      return Position.NONE;
    }
  }

  /** A cast; a lenient one gives null where a strict one fails. */
  record Cast(Term operand, DataType type, boolean lenient, Position position) implements Term {}

  record Alias(Term operand, String name, Position position) implements Term {}

  /** A column taken from one particular DataFrame, which tells the sides of a self-join apart. */
  record FrameColumn(Lineage frame, Origin origin, String name) implements Term {
    @Override
    public Position position() {
      return Position.NONE;
    }
  }
}
