package dev.weir.session;

import static java.util.Objects.requireNonNull;

import dev.weir.core.NearMatch;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.JavaValues;
import dev.weir.types.DataType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.heap.HeapBatch;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A record or a bean, as columns. A property matches a column whatever their case and underscores.
 */
public final class JavaClass<T> {
  private static final ClassValue<List<Property>> PROPERTIES =
      new ClassValue<>() {
        @Override
        protected List<Property> computeValue(Class<?> type) {
          return type.isRecord() ? components(type) : getters(type);
        }
      };

  private record Property(String name, Method getter) {
    Class<?> type() {
      return getter.getReturnType();
    }

    Class<?> boxed() {
      return MethodType.methodType(type()).wrap().returnType();
    }
  }

  /** Takes objects apart. */
  public interface Reader<T> {
    /** Returns a new array of an object's values. */
    @Nullable Object[] values(T object);
  }

  private final Class<T> type;
  private final List<Property> properties;

  private JavaClass(Class<T> type) {
    this.type = type;
    properties = PROPERTIES.get(type);
  }

  public static <T> JavaClass<T> of(Class<T> type) {
    return new JavaClass<>(type);
  }

  private static List<Property> components(Class<?> type) {
    return Stream.of(type.getRecordComponents())
        .map(component -> new Property(component.getName(), opened(component.getAccessor())))
        .toList();
  }

  /** As in Spark, a bean's columns are in the order of their names. */
  private static List<Property> getters(Class<?> type) {
    List<Property> found = new ArrayList<>();
    for (Method method : type.getMethods()) {
      String name =
          method
              .getName()
              .replaceFirst(method.getReturnType() == boolean.class ? "^(is|get)" : "^get", "");
      if (!name.isEmpty()
          && !name.equals(method.getName())
          && !Character.isLowerCase(name.charAt(0))
          && method.getParameterCount() == 0
          && !Modifier.isStatic(method.getModifiers())
          && !method.isBridge()
          && method.getDeclaringClass() != Object.class) {
        boolean acronym = name.length() > 1 && Character.isUpperCase(name.charAt(1));
        found.add(
            new Property(
                acronym ? name : Character.toLowerCase(name.charAt(0)) + name.substring(1),
                opened(method)));
      }
    }
    if (found.isEmpty() || type.getName().startsWith("java.")) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          type.getName() + " is neither a record nor a bean with getters.");
    }
    return found.stream().sorted(Comparator.comparing(Property::name)).toList();
  }

  private static <E extends Executable> E opened(E member) {
    if (!member.trySetAccessible()) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot use "
              + member.getDeclaringClass().getName()
              + ": make it public and exported, or open its package to dev.weir.");
    }
    return member;
  }

  /** Returns a column for each property. */
  public StructType schema() {
    return new StructType(
        properties.stream()
            .map(property ->
                new StructField(
                    property.name(),
                    JavaValues.typeOfClass(property.boxed()),
                    !property.type().isPrimitive()))
            .toList());
  }

  /** Finds a name among others: as it is, or else whatever the case and underscores. */
  private int find(String name, List<String> names, String lacking) {
    List<String> plain = names.stream().map(JavaClass::plain).toList();
    List<String> searched = names.contains(name) ? names : plain;
    String wanted = names.contains(name) ? name : plain(name);
    int found = searched.indexOf(wanted);
    if (found < 0 || found != searched.lastIndexOf(wanted)) {
      throw new WeirException(
          found < 0 ? ErrorCode.UNKNOWN_COLUMN : ErrorCode.AMBIGUOUS_COLUMN,
          "Matching %s to the columns, there is %s %s `%s`.%s"
              .formatted(
                  type.getSimpleName(),
                  found < 0 ? "no" : "more than one",
                  lacking,
                  name,
                  found < 0 ? NearMatch.suggest(name, names) : ""));
    }
    return found;
  }

  private static String plain(String name) {
    return name.replace("_", "").toLowerCase(Locale.ROOT);
  }

  /** Returns a reader of the properties that some columns name. */
  public Reader<T> readerOf(StructType schema) {
    List<String> names = properties.stream().map(Property::name).toList();
    Method[] getters =
        Stream.of(schema.fieldNames())
            .map(name -> properties.get(find(name, names, "property")).getter())
            .toArray(Method[]::new);
    return object -> {
      requireNonNull(object, "A row is null.");
      @Nullable Object[] values = new Object[getters.length];
      try {
        for (int at = 0; at < values.length; at++) {
          values[at] = getters[at].invoke(object);
        }
      } catch (ReflectiveOperationException e) {
        throw failure(e);
      }
      return values;
    };
  }

  private WeirException failure(ReflectiveOperationException e) {
    Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
    return new WeirException(
        ErrorCode.FUNCTION_FAILED, "A method of " + type.getName() + " threw " + cause, cause);
  }

  /** Returns what makes a record of a row of a batch that has some columns. */
  public BiFunction<HeapBatch, Integer, T> makerFrom(StructType schema) {
    if (!type.isRecord()) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, type.getName() + " is not a record class.");
    }
    int[] columns =
        properties.stream()
            .mapToInt(property -> find(property.name(), List.of(schema.fieldNames()), "column"))
            .toArray();
    List<UnaryOperator<Object>> conversions =
        IntStream.range(0, columns.length)
            .mapToObj(at -> conversion(schema.field(columns[at]), properties.get(at)))
            .toList();
    Constructor<T> constructor;
    try {
      constructor =
          opened(
              type.getDeclaredConstructor(
                  properties.stream().map(Property::type).toArray(Class<?>[]::new)));
    } catch (NoSuchMethodException e) {
      throw failure(e);
    }
    return (batch, row) -> {
      @Nullable Object[] values = new Object[columns.length];
      for (int at = 0; at < values.length; at++) {
        Object value = batch.column(columns[at]).get(row);
        if (value == null && properties.get(at).type().isPrimitive()) {
          throw mismatch("A null", schema.field(columns[at]), properties.get(at));
        }
        values[at] = value == null ? null : conversions.get(at).apply(value);
      }
      try {
        return constructor.newInstance(values);
      } catch (ReflectiveOperationException e) {
        throw failure(e);
      }
    };
  }

  /** Allows only conversions that lose nothing. */
  private UnaryOperator<Object> conversion(StructField field, Property property) {
    Class<?> wanted = property.boxed();
    DataType.Kind kind = field.dataType().kind();
    int width = Storage.of(field.dataType()).width();
    if (wanted.isEnum() && kind == DataType.Kind.STRING) {
      Map<String, Object> constants =
          Stream.of(wanted.getEnumConstants())
              .collect(Collectors.toMap(each -> ((Enum<?>) each).name(), each -> each));
      return name ->
          Optional.ofNullable(constants.get((String) name))
              .orElseThrow(() -> mismatch("'" + name + "'", field, property));
    } else if (wanted == Long.class && kind.isIntegral()) {
      return value -> ((Number) value).longValue();
    } else if (wanted == Integer.class && kind.isIntegral() && width <= Integer.BYTES) {
      return value -> ((Number) value).intValue();
    } else if (wanted == Double.class
        && (kind.isFloating() || (kind.isIntegral() && width <= Integer.BYTES))) {
      return value -> ((Number) value).doubleValue();
    } else if (wanted == BigDecimal.class && kind.isIntegral()) {
      return value -> BigDecimal.valueOf(((Number) value).longValue());
    } else if (wanted == Object.class
        || kind == DataType.Kind.VOID
        || wanted == JavaValues.classOf(kind)) {
      return value -> value;
    }
    throw mismatch("A value of type " + field.dataType(), field, property);
  }

  private WeirException mismatch(String what, StructField field, Property property) {
    return new WeirException(
        ErrorCode.TYPE_MISMATCH,
        "%s in column `%s` does not fit `%s %s` of %s."
            .formatted(
                what,
                field.name(),
                property.type().getSimpleName(),
                property.name(),
                type.getSimpleName()));
  }
}
