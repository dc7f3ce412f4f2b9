package dev.weir.expressions;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * The values of a query's parameters. One thread may change them between runs of the same
 * evaluators, which notice by the version.
 */
public final class ParameterValues implements Serializable {
  private final List<String> names = new ArrayList<>();
  private final List<Literal> values = new ArrayList<>();
  private long version;
  private @Nullable Long runSeed;
  private long salt;

  /** Returns a copy for work that may be done twice, and must then draw the same random values. */
  public ParameterValues repeatable(long seed) {
    ParameterValues copy = new ParameterValues().setAll(this);
    copy.runSeed = seed;
    copy.salt = salt;
    return copy;
  }

  /**
   * Returns a copy for one of several runs of a plan within a query, each of which must draw other
   * random values.
   */
  public ParameterValues salted(int run) {
    ParameterValues copy = new ParameterValues().setAll(this);
    copy.salt = new SplittableRandom(salt + run).nextLong();
    return copy;
  }

  public long salt() {
    return salt;
  }

  public OptionalLong runSeed() {
    return runSeed == null ? OptionalLong.empty() : OptionalLong.of(runSeed);
  }

  public void set(String name, Literal value) {
    int at = names.indexOf(name);
    if (at < 0) {
      names.add(name);
      values.add(value);
      version++;
    } else if (!values.set(at, value).equals(value)) {
      version++;
    }
  }

  /** Takes on all of some other values. */
  public ParameterValues setAll(ParameterValues others) {
    for (int at = 0; at < others.size(); at++) {
      set(others.name(at), others.value(at));
    }
    return this;
  }

  /** Returns an estimate of the heap that the values take. */
  public long heapBytes() {
    long bytes = 0;
    for (int at = 0; at < size(); at++) {
      bytes += Expressions.heapBytes(value(at));
    }
    return bytes;
  }

  public int size() {
    return names.size();
  }

  public String name(int position) {
    return names.get(position);
  }

  public Literal value(int position) {
    return values.get(position);
  }

  public long version() {
    return version;
  }

  /** Returns a parameter's value, of just its type. */
  public Literal get(Parameter parameter) {
    int at = names.indexOf(parameter.name());
    if (at < 0) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "No value was given for " + parameter.sql() + ". Set one on a call of a prepared query.");
    }
    Literal given = values.get(at);
    Object value = given.value();
    return given.type().equals(parameter.type())
        ? given
        : new Literal(
            value == null ? null : JavaValues.convert(value, parameter.type()), parameter.type());
  }
}
