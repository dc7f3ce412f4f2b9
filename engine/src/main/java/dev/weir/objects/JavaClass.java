package dev.weir.objects;

import static java.util.Objects.requireNonNull;

import dev.weir.core.NearMatch;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.JavaValues;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.MapType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import dev.weir.vectors.NestedValue;
import dev.weir.vectors.Storage;
import dev.weir.vectors.heap.HeapBatch;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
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
          return type.isRecord() ? components(type) : isValue(type) ? List.of() : getters(type);
        }
      };

  private record Property(String name, Method getter) {
    String setter() {
      return getter.getName().replaceFirst("^(is|get)", "set");
    }

    Class<?> type() {
      return getter.getReturnType();
    }

    java.lang.reflect.Type generic() {
      return getter.getGenericReturnType();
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
    if (!isComposite(type)) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          type.getName() + " is neither a record nor a bean with getters.");
    }
  }

  private JavaClass(Class<T> type, List<Property> properties) {
    this.type = type;
    this.properties = properties;
  }

  /** Returns the type of a column whose values are of a Java type. */
  public static DataType typeOf(java.lang.reflect.Type generic) {
    return typeOf(generic, new HashSet<>());
  }

  /**
   * Returns what makes a parameter of a method from a value, not null, of that parameter's {@link
   * #typeOf type}.
   */
  public static UnaryOperator<Object> parameter(Method method, int position) {
    java.lang.reflect.Type generic = method.getGenericParameterTypes()[position];
    Property property = new Property(method.getName(), method);
    return new JavaClass<>(method.getDeclaringClass(), List.of(property))
        .conversion(
            new StructField("argument " + (position + 1), typeOf(generic), true),
            property,
            generic);
  }

  public static <T> JavaClass<T> of(Class<T> type) {
    return new JavaClass<>(type);
  }

  /** Returns whether a class is a record or a bean. */
  private static boolean isComposite(Class<?> type) {
    return type.isRecord() || !PROPERTIES.get(type).isEmpty();
  }

  /** Returns whether a class is no bean, whatever getters it has. */
  private static boolean isValue(Class<?> type) {
    return type.getName().startsWith("java.")
        || Stream.of(
                Enum.class, java.util.Date.class, Collection.class, Map.class, NestedValue.class)
            .anyMatch(kind -> kind.isAssignableFrom(type));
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
    return schema(new HashSet<>());
  }

  private StructType schema(Set<Class<?>> enclosing) {
    if (!enclosing.add(type)) {
      throw new WeirException(
          ErrorCode.TYPE_MISMATCH, type.getName() + " holds itself, which no column type can.");
    }
    List<StructField> fields =
        properties.stream()
            .map(property ->
                new StructField(
                    property.name(),
                    typeOf(property.generic(), enclosing),
                    enclosing.size() > 1 || !property.type().isPrimitive()))
            .toList();
    enclosing.remove(type);
    return new StructType(fields);
  }

  private static DataType typeOf(java.lang.reflect.Type generic, Set<Class<?>> enclosing) {
    Class<?> given = boxed(generic);
    if (isComposite(given)) {
      return of(given).schema(enclosing);
    } else if (Map.class.isAssignableFrom(given)) {
      return new MapType(
          typeOf(argument(generic, 0), enclosing), typeOf(argument(generic, 1), enclosing));
    }
    return Collection.class.isAssignableFrom(given) || (given.isArray() && given != byte[].class)
        ? new ArrayType(typeOf(argument(generic, 0), enclosing))
        : JavaValues.typeOfClass(given);
  }

  private static Class<?> boxed(java.lang.reflect.Type generic) {
    return switch (generic) {
      case Class<?> plain -> MethodType.methodType(plain).wrap().returnType();
      case ParameterizedType applied -> boxed(applied.getRawType());
      default -> Object.class;
    };
  }

  /** Returns the type of a collection's, a map's or an array's members. */
  private static java.lang.reflect.Type argument(java.lang.reflect.Type generic, int position) {
    return generic instanceof ParameterizedType applied
            && position < applied.getActualTypeArguments().length
        ? applied.getActualTypeArguments()[position]
        : Objects.requireNonNullElse(boxed(generic).getComponentType(), Object.class);
  }

  /**
   * Returns a value with each record or bean in it as the array of its values, after a step of its
   * own.
   *
   * @param wanted the value's type, whose structs take a record's components by name; void if it is
   *     not known
   */
  public static @Nullable Object plain(
      @Nullable Object value, DataType wanted, UnaryOperator<Object> first) {
    return switch (value == null ? null : first.apply(value)) {
      case null -> null;
      case Record record -> members(Arrays.asList(components(record, wanted)), wanted, first);
      case Object[] array -> members(Arrays.asList(array), wanted, first);
      case Collection<?> members -> members(new ArrayList<>(members), wanted, first);
      case Map<?, ?> map -> {
        Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
        map.forEach((key, member) ->
            copy.put(
                plain(key, memberType(wanted, 0), first),
                plain(member, memberType(wanted, 1), first)));
        yield copy;
      }
      case Object bean when wanted instanceof StructType && isComposite(bean.getClass()) ->
          members(Arrays.asList(components(bean, wanted)), wanted, first);
      case Object other -> other;
    };
  }

  private static @Nullable Object[] members(
      List<? extends @Nullable Object> values, DataType whole, UnaryOperator<Object> first) {
    @Nullable Object[] members = new Object[values.size()];
    for (int at = 0; at < members.length; at++) {
      members[at] = plain(values.get(at), memberType(whole, at), first);
    }
    return members;
  }

  private static DataType memberType(DataType whole, int position) {
    List<DataType> types = whole.memberTypes();
    return types.isEmpty() ? DataTypes.NullType : types.get(position % types.size());
  }

  /** Goes by position only for a record, if it and the struct have no name in common. */
  private static @Nullable Object[] components(Object record, DataType wanted) {
    @Nullable Object[] values = valuesOf(record);
    if (!(wanted instanceof StructType struct)) {
      return values;
    }
    JavaClass<?> shape = of(record.getClass());
    List<String> names = shape.properties.stream().map(Property::name).toList();
    List<String> fields = List.of(struct.fieldNames());
    if (names.equals(fields)
        || (record instanceof Record
            && Collections.disjoint(
                names.stream().map(JavaClass::plain).toList(),
                fields.stream().map(JavaClass::plain).toList()))) {
      return values;
    }
    return fields.stream().map(field -> values[shape.find(field, names, "property")]).toArray();
  }

  private static @Nullable Object[] valuesOf(Object record) {
    JavaClass<?> shape = of(record.getClass());
    return shape.read(
        record, shape.properties.stream().map(Property::getter).toArray(Method[]::new));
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
    boolean nests = schema.fields().stream().anyMatch(field -> field.dataType().kind().isNested());
    return object -> {
      @Nullable Object[] values = read(requireNonNull(object, "A row is null."), getters);
      return nests ? members(Arrays.asList(values), schema, part -> part) : values;
    };
  }

  private @Nullable Object[] read(Object object, Method[] getters) {
    @Nullable Object[] values = new Object[getters.length];
    try {
      for (int at = 0; at < values.length; at++) {
        values[at] = getters[at].invoke(object);
      }
    } catch (ReflectiveOperationException e) {
      throw failure(e);
    }
    return values;
  }

  private WeirException failure(ReflectiveOperationException e) {
    Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
    return new WeirException(
        ErrorCode.FUNCTION_FAILED, "A method of " + type.getName() + " threw " + cause, cause);
  }

  /** Returns what makes a record of a row of a batch that has some columns. */
  public BiFunction<HeapBatch, Integer, T> makerFrom(StructType schema) {
    Function<IntFunction<@Nullable Object>, T> maker = maker(schema);
    return (batch, row) -> maker.apply(column -> batch.column(column).get(row));
  }

  /** Returns what makes a record or a bean of the values of some columns. */
  public Function<IntFunction<@Nullable Object>, T> maker(StructType schema) {
    // As in Spark, a getter with no setter gives a column but takes none.
    Set<String> methods =
        Stream.of(type.getMethods()).map(Method::getName).collect(Collectors.toSet());
    List<Property> settable =
        properties.stream().filter(property -> methods.contains(property.setter())).toList();
    return (type.isRecord() || settable.isEmpty() ? this : new JavaClass<>(type, settable))
        .makerOfAll(schema);
  }

  private Function<IntFunction<@Nullable Object>, T> makerOfAll(StructType schema) {
    int[] columns =
        properties.stream()
            .mapToInt(property -> find(property.name(), List.of(schema.fieldNames()), "column"))
            .toArray();
    List<UnaryOperator<Object>> conversions =
        IntStream.range(0, columns.length)
            .mapToObj(at ->
                conversion(
                    schema.field(columns[at]), properties.get(at), properties.get(at).generic()))
            .toList();
    Function<@Nullable Object[], T> assembler = assembler();
    return row -> {
      @Nullable Object[] values = new Object[columns.length];
      for (int at = 0; at < values.length; at++) {
        Object value = row.apply(columns[at]);
        if (value == null && properties.get(at).type().isPrimitive()) {
          throw mismatch("A null", schema.field(columns[at]), properties.get(at));
        }
        values[at] = value == null ? null : conversions.get(at).apply(value);
      }
      return assembler.apply(values);
    };
  }

  /** Returns what makes an object of a value for each property. */
  private Function<@Nullable Object[], T> assembler() {
    Constructor<T> constructor;
    List<Method> setters = new ArrayList<>();
    try {
      constructor =
          opened(
              type.isRecord()
                  ? type.getDeclaredConstructor(
                      properties.stream().map(Property::type).toArray(Class<?>[]::new))
                  : type.getDeclaredConstructor());
      for (Property property : type.isRecord() ? List.<Property>of() : properties) {
        setters.add(opened(type.getMethod(property.setter(), property.type())));
      }
    } catch (NoSuchMethodException e) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          type.getName() + " is not a record, and as a bean it lacks " + e.getMessage() + ".",
          e);
    }
    return values -> {
      try {
        T object = type.isRecord() ? constructor.newInstance(values) : constructor.newInstance();
        for (int at = 0; at < setters.size(); at++) {
          setters.get(at).invoke(object, values[at]);
        }
        return object;
      } catch (ReflectiveOperationException e) {
        throw failure(e);
      }
    };
  }

  /** Allows only conversions that lose nothing. */
  private UnaryOperator<Object> conversion(
      StructField field, Property property, java.lang.reflect.Type generic) {
    if (field.dataType().kind().isNested()) {
      return nested(field, property, generic);
    }
    Class<?> wanted = boxed(generic);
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
    } else if (wanted == java.sql.Timestamp.class && kind == DataType.Kind.TIMESTAMP) {
      return value -> java.sql.Timestamp.from((Instant) value);
    } else if (wanted == java.sql.Date.class && kind == DataType.Kind.DATE) {
      return value -> java.sql.Date.valueOf((LocalDate) value);
    } else if (wanted == Object.class
        || kind == DataType.Kind.VOID
        || wanted == JavaValues.classOf(kind)) {
      return value -> value;
    }
    throw mismatch("A value of type " + field.dataType(), field, property);
  }

  /** A struct becomes a record or a bean, an array a list, a set or an array, and a map a map. */
  private UnaryOperator<Object> nested(
      StructField field, Property property, java.lang.reflect.Type generic) {
    Class<?> wanted = boxed(generic);
    DataType given = field.dataType();
    if (given instanceof StructType struct && isComposite(wanted)) {
      Function<IntFunction<@Nullable Object>, ?> maker = of(wanted).maker(struct);
      return value -> maker.apply(((NestedValue) value).members()::get);
    }
    boolean isList = wanted.isAssignableFrom(ArrayList.class);
    boolean fits =
        given instanceof MapType
            ? wanted.isAssignableFrom(LinkedHashMap.class)
            : isList || wanted.isArray() || wanted.isAssignableFrom(LinkedHashSet.class);
    if (given instanceof StructType || !fits) {
      throw mismatch("A value of type " + given, field, property);
    }
    List<UnaryOperator<Object>> inner =
        IntStream.range(0, given.memberTypes().size())
            .mapToObj(at ->
                conversion(
                    new StructField(field.name(), given.memberTypes().get(at), true),
                    property,
                    argument(generic, at)))
            .toList();
    return value -> {
      List<@Nullable Object> members = ((NestedValue) value).members();
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      for (int at = 0; at < members.size(); at++) {
        Object member = members.get(at);
        members.set(at, member == null ? null : inner.get(at % inner.size()).apply(member));
        if (given instanceof MapType && at % 2 == 1) {
          map.put(members.get(at - 1), members.get(at));
        }
      }
      if (given instanceof MapType) {
        return map;
      }
      return wanted.isArray()
          ? array(wanted.getComponentType(), members, field, property)
          : !isList
              ? new LinkedHashSet<>(members)
              : wanted.isInstance(members) ? members : new ArrayList<>(members);
    };
  }

  private Object array(
      Class<?> element, List<@Nullable Object> members, StructField field, Property property) {
    Object array = java.lang.reflect.Array.newInstance(element, members.size());
    for (int at = 0; at < members.size(); at++) {
      if (members.get(at) == null && element.isPrimitive()) {
        throw mismatch("A null element", field, property);
      }
      java.lang.reflect.Array.set(array, at, members.get(at));
    }
    return array;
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
