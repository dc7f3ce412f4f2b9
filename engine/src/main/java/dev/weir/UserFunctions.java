package dev.weir;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.ScalarFunction;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.expressions.function.registry.JavaFunction;
import dev.weir.function.UDF0;
import dev.weir.function.UDF1;
import dev.weir.function.UDF10;
import dev.weir.function.UDF2;
import dev.weir.function.UDF3;
import dev.weir.function.UDF4;
import dev.weir.function.UDF5;
import dev.weir.function.UDF6;
import dev.weir.function.UDF7;
import dev.weir.function.UDF8;
import dev.weir.function.UDF9;
import dev.weir.objects.DeclaredArguments;
import dev.weir.objects.JavaClass;
import dev.weir.session.Session;
import dev.weir.types.DataType;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Registers Java functions, for SQL and DataFrames in every session of the engine. Registering a
 * name again replaces it for queries that are made afterwards.
 *
 * <p>A function is called from several threads at once, perhaps more than once for a row, and not
 * at all for a value that nothing needs: its result must depend on its arguments alone. What it
 * throws fails the query with {@code FUNCTION_FAILED}, and is kept as the cause.
 */
public final class UserFunctions {
  private static final int MOST_STATE_WORDS = 256;

  private final Session session;

  UserFunctions(Session session) {
    this.session = session;
  }

  /** A registered function. */
  public static final class Registered {
    private final String name;

    private Registered(String name) {
      this.name = name;
    }

    /** Calls the function that has this name when the column is used. */
    public Column apply(Column... arguments) {
      return functions.call_function(name, arguments);
    }
  }

  /**
   * Registers a scalar function, whose types are those of an interface's one method. Primitives are
   * not boxed, and a null for one gives null with no call; objects may be null. A {@code List<T>}
   * stands for an array, a {@code Map<K, V>} for a map, and a record for a struct.
   *
   * {@snippet :
   * weir.udf().register("cube", LongUnaryOperator.class, x -> x * x * x);
   * }
   */
  public <F> Registered register(String name, Class<F> type, F function) {
    Method method = onlyMethod(type);
    List<DataType> inputs =
        Stream.of(method.getGenericParameterTypes()).map(each -> typeOf(each, type)).toList();
    DataType result = typeOf(method.getGenericReturnType(), type);
    return add(
        name, JavaFunction.scalar(key(name), new Code(type, function, result), inputs, result));
  }

  /**
   * Registers a scalar function of one object, of the class that a {@link Row} gives for its
   * column, or null.
   */
  public <A extends @Nullable Object> Registered register(
      String name, Function<A, ? extends @Nullable Object> function, DataType result) {
    return add(
        name,
        JavaFunction.scalar(key(name), new Code(Function.class, function, result), null, result));
  }

  /** Registers a scalar function of two objects. */
  public <A extends @Nullable Object, B extends @Nullable Object> Registered register(
      String name, BiFunction<A, B, ? extends @Nullable Object> function, DataType result) {
    return add(
        name,
        JavaFunction.scalar(key(name), new Code(BiFunction.class, function, result), null, result));
  }

  /** Registers a scalar function of 0 objects. */
  public Registered register(String name, UDF0<?> function, DataType result) {
    return register(name, functions.udf(function, result));
  }

  /** Registers a scalar function of 1 object. */
  public <T1 extends @Nullable Object> Registered register(
      String name, UDF1<T1, ?> function, DataType result) {
    return register(name, functions.udf(function, result));
  }

  /** Registers a scalar function of 2 objects. */
  public <T1 extends @Nullable Object, T2 extends @Nullable Object> Registered register(
      String name, UDF2<T1, T2, ?> function, DataType result) {
    return register(name, functions.udf(function, result));
  }

  /** Registers a scalar function of 3 objects. */
  public <T1 extends @Nullable Object, T2 extends @Nullable Object, T3 extends @Nullable Object>
      Registered register(String name, UDF3<T1, T2, T3, ?> function, DataType result) {
    return register(name, functions.udf(function, result));
  }

  /** Registers a scalar function of 4 objects. */
  public <
          T1 extends @Nullable Object,
          T2 extends @Nullable Object,
          T3 extends @Nullable Object,
          T4 extends @Nullable Object>
      Registered register(String name, UDF4<T1, T2, T3, T4, ?> function, DataType result) {
    return register(name, functions.udf(function, result));
  }

  /** Registers a scalar function of 5 objects. */
  public <
          T1 extends @Nullable Object,
          T2 extends @Nullable Object,
          T3 extends @Nullable Object,
          T4 extends @Nullable Object,
          T5 extends @Nullable Object>
      Registered register(String name, UDF5<T1, T2, T3, T4, T5, ?> function, DataType result) {
    return register(name, functions.udf(function, result));
  }

  /** Registers a scalar function of 6 objects. */
  public <
          T1 extends @Nullable Object,
          T2 extends @Nullable Object,
          T3 extends @Nullable Object,
          T4 extends @Nullable Object,
          T5 extends @Nullable Object,
          T6 extends @Nullable Object>
      Registered register(String name, UDF6<T1, T2, T3, T4, T5, T6, ?> function, DataType result) {
    return register(name, functions.udf(function, result));
  }

  /** Registers a scalar function of 7 objects. */
  public <
          T1 extends @Nullable Object,
          T2 extends @Nullable Object,
          T3 extends @Nullable Object,
          T4 extends @Nullable Object,
          T5 extends @Nullable Object,
          T6 extends @Nullable Object,
          T7 extends @Nullable Object>
      Registered register(
          String name, UDF7<T1, T2, T3, T4, T5, T6, T7, ?> function, DataType result) {
    return register(name, functions.udf(function, result));
  }

  /** Registers a scalar function of 8 objects. */
  public <
          T1 extends @Nullable Object,
          T2 extends @Nullable Object,
          T3 extends @Nullable Object,
          T4 extends @Nullable Object,
          T5 extends @Nullable Object,
          T6 extends @Nullable Object,
          T7 extends @Nullable Object,
          T8 extends @Nullable Object>
      Registered register(
          String name, UDF8<T1, T2, T3, T4, T5, T6, T7, T8, ?> function, DataType result) {
    return register(name, functions.udf(function, result));
  }

  /** Registers a scalar function of 9 objects. */
  public <
          T1 extends @Nullable Object,
          T2 extends @Nullable Object,
          T3 extends @Nullable Object,
          T4 extends @Nullable Object,
          T5 extends @Nullable Object,
          T6 extends @Nullable Object,
          T7 extends @Nullable Object,
          T8 extends @Nullable Object,
          T9 extends @Nullable Object>
      Registered register(
          String name, UDF9<T1, T2, T3, T4, T5, T6, T7, T8, T9, ?> function, DataType result) {
    return register(name, functions.udf(function, result));
  }

  /** Registers a scalar function of 10 objects. */
  public <
          T1 extends @Nullable Object,
          T2 extends @Nullable Object,
          T3 extends @Nullable Object,
          T4 extends @Nullable Object,
          T5 extends @Nullable Object,
          T6 extends @Nullable Object,
          T7 extends @Nullable Object,
          T8 extends @Nullable Object,
          T9 extends @Nullable Object,
          T10 extends @Nullable Object>
      Registered register(
          String name,
          UDF10<T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, ?> function,
          DataType result) {
    return register(name, functions.udf(function, result));
  }

  /** Registers a function that {@link functions#udf(UDF1, DataType)} or its kin made. */
  public Registered register(String name, UserDefinedFunction function) {
    return add(name, function.named(key(name)));
  }

  static UserDefinedFunction unnamed(Class<?> type, Object function, DataType result) {
    return new UserDefinedFunction(
        JavaFunction.scalar("UDF", new Code(type, function, result), null, result));
  }

  /**
   * Registers an aggregate function, which works over windows too.
   *
   * @param stateWords how many 64-bit words each group keeps, up to 256
   */
  public Registered register(
      String name,
      List<DataType> inputs,
      DataType result,
      int stateWords,
      AggregateFunction function) {
    if (inputs.isEmpty() || stateWords < 1 || stateWords > MOST_STATE_WORDS) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "An aggregate takes one input or more, and keeps from 1 to 256 words.");
    }
    return add(
        name,
        new JavaFunction.Aggregate(
            new AggregateAdapter(key(name), stateWords, requireNonNull(function)),
            List.copyOf(inputs),
            result));
  }

  private static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  private Registered add(String name, JavaFunction function) {
    if (!name.matches("[A-Za-z]\\w*") || Functions.isBuiltIn(key(name))) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "A function cannot be called `"
              + name
              + "`: take a word that is not a built-in function's name.");
    }
    session.catalog().register(key(name), function);
    return new Registered(name);
  }

  private static Method onlyMethod(Class<?> type) {
    List<Method> methods =
        Stream.of(type.getMethods())
            .filter(method -> Modifier.isAbstract(method.getModifiers()))
            .toList();
    if (!type.isInterface() || methods.size() != 1) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          type.getName() + " is not an interface with one abstract method.");
    }
    return methods.getFirst();
  }

  private static DataType typeOf(java.lang.reflect.Type value, Class<?> owner) {
    if (value instanceof java.lang.reflect.TypeVariable<?>
        || value == Object.class
        || value == char.class
        || value == void.class) {
      throw new WeirException(
          ErrorCode.TYPE_MISMATCH,
          "No column type follows from %s in %s. Declare an interface with plain types, or give the result's type."
              .formatted(value, owner.getName()));
    }
    return JavaClass.typeOf(value);
  }

  /** A function with its interface, which can be sent to a cluster if the function can. */
  private static final class Code implements ScalarFunction.Code {
    private final Class<?> type;
    private final Object function;
    private final DataType result;
    private transient @Nullable MethodHandle handle;

    Code(Class<?> type, Object function, DataType result) {
      this.type = type;
      this.function = function;
      this.result = result;
      handle = adapted();
    }

    /** Returns the function with its nested values as the engine has them. */
    private MethodHandle adapted() {
      Method method = onlyMethod(type);
      MethodHandle adapted = bind(method, function);
      List<Class<?>> declared = DeclaredArguments.of(function, method);
      for (int at = 0; at < method.getParameterCount(); at++) {
        if (method.getParameterTypes()[at] == Object.class) {
          Class<?> parameter = declared.get(at);
          adapted =
              MethodHandles.filterArguments(
                  adapted,
                  at,
                  step(
                      value ->
                          DeclaredArguments.fitted(
                              requireNonNull(NestedValues.forCaller(value)), parameter),
                      Object.class));
        } else if (JavaClass.typeOf(method.getGenericParameterTypes()[at]).kind().isNested()) {
          adapted =
              MethodHandles.filterArguments(
                  adapted,
                  at,
                  step(JavaClass.parameter(method, at), method.getParameterTypes()[at]));
        }
      }
      return !result.kind().isNested()
          ? adapted
          : MethodHandles.filterReturnValue(
              adapted.asType(adapted.type().changeReturnType(Object.class)),
              step(value -> requireNonNull(NestedValues.fromCaller(value, result)), Object.class));
    }

    /** Returns a handle that converts an object, and keeps a null. */
    private static MethodHandle step(UnaryOperator<Object> conversion, Class<?> gives) {
      Function<@Nullable Object, @Nullable Object> orNull =
          value -> value == null ? null : conversion.apply(value);
      return bind(onlyMethod(Function.class), orNull)
          .asType(MethodType.methodType(gives, Object.class));
    }

    @Override
    public MethodHandle handle() {
      MethodHandle known = handle;
      if (known == null) {
        known = adapted();
        handle = known;
      }
      return known;
    }
  }

  private static MethodHandle bind(Method method, Object function) {
    try {
      var _ = method.trySetAccessible();
      return MethodHandles.publicLookup().unreflect(method).bindTo(requireNonNull(function));
    } catch (IllegalAccessException e) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot use "
              + method.getDeclaringClass().getName()
              + ": make it public and exported, or open its package to dev.weir.",
          e);
    }
  }
}
