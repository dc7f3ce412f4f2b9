package dev.weir.profile.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.profile.Traffic;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads the profile's records as objects named after their components. A member that is
 * zero, false or empty is left out and read back as that, and one that is unknown is passed over,
 * so that releases can add members.
 */
final class Records {
  private record Shape(
      List<RecordComponent> components, Map<String, Integer> places, Constructor<?> constructor) {}

  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          List<RecordComponent> components = List.of(type.getRecordComponents());
          Map<String, Integer> places = new HashMap<>();
          components.forEach(component -> places.put(component.getName(), places.size()));
          // Each of these records has only its canonical constructor.
          return new Shape(components, places, type.getConstructors()[0]);
        }
      };

  private Records() {}

  static void writeMembers(Record record, JsonGenerator json) throws IOException {
    for (RecordComponent component : SHAPES.get(record.getClass()).components()) {
      try {
        Object value = component.getAccessor().invoke(record);
        if (!isEmpty(value)) {
          json.writeFieldName(component.getName());
          write(value, json);
        }
      } catch (ReflectiveOperationException e) {
        throw new LinkageError(component.toString(), e);
      }
    }
  }

  private static boolean isEmpty(Object value) {
    return switch (value) {
      case Number number -> number.longValue() == 0;
      case Boolean flag -> !flag;
      case String text -> text.isEmpty();
      case List<?> list -> list.isEmpty();
      default -> value.equals(Traffic.NONE);
    };
  }

  private static void write(Object value, JsonGenerator json) throws IOException {
    switch (value) {
      case Number number -> json.writeNumber(number.longValue());
      case Boolean flag -> json.writeBoolean(flag);
      case List<?> list -> {
        json.writeStartArray();
        for (Object item : list) {
          write(item, json);
        }
        json.writeEndArray();
      }
      case Map<?, ?> map -> {
        json.writeStartObject();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
          json.writeStringField(String.valueOf(entry.getKey()), String.valueOf(entry.getValue()));
        }
        json.writeEndObject();
      }
      case Record record -> {
        json.writeStartObject();
        writeMembers(record, json);
        json.writeEndObject();
      }
      default -> json.writeString(value.toString());
    }
  }

  /** Reads the rest of an object, whose start has been read. */
  static <T> T readMembers(Class<T> type, JsonParser json) throws IOException {
    Shape shape = SHAPES.get(type);
    @Nullable Object[] values = new Object[shape.components().size()];
    while (json.nextToken() == JsonToken.FIELD_NAME) {
      Integer place = shape.places().get(json.currentName());
      json.nextToken();
      if (place == null) {
        json.skipChildren();
      } else {
        values[place] = read(shape.components().get(place).getGenericType(), json);
      }
    }
    return type.cast(create(shape, values));
  }

  private static Object read(Type type, JsonParser json) throws IOException {
    if (type instanceof ParameterizedType generic && generic.getRawType() == List.class) {
      expect(json.isExpectedStartArrayToken(), "a list", json);
      List<Object> items = new ArrayList<>();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        items.add(read(generic.getActualTypeArguments()[0], json));
      }
      return items;
    }
    if (!(type instanceof Class<?> plain)) {
      expect(json.isExpectedStartObjectToken(), "an object", json);
      Map<String, Object> entries = new LinkedHashMap<>();
      while (json.nextToken() == JsonToken.FIELD_NAME) {
        json.nextToken();
        entries.put(json.currentName(), read(String.class, json));
      }
      return entries;
    }
    if (plain.isRecord()) {
      expect(json.isExpectedStartObjectToken(), "an object", json);
      return readMembers(plain, json);
    }
    if (plain == String.class || plain == Instant.class) {
      expect(json.hasToken(JsonToken.VALUE_STRING), "text", json);
      return plain == String.class ? json.getText() : Instant.parse(json.getText());
    }
    if (plain == boolean.class) {
      return json.getBooleanValue();
    }
    return plain == long.class ? (Object) json.getLongValue() : (Object) json.getIntValue();
  }

  private static void expect(boolean found, String wanted, JsonParser json) throws IOException {
    if (!found) {
      throw new JsonParseException(
          json, "`" + json.getParsingContext().pathAsPointer() + "` is not " + wanted);
    }
  }

  private static Object create(Shape shape, @Nullable Object[] values) {
    for (int at = 0; at < values.length; at++) {
      values[at] = values[at] == null ? empty(shape.components().get(at).getType()) : values[at];
    }
    try {
      return shape.constructor().newInstance(values);
    } catch (InvocationTargetException e) {
      throw new IllegalArgumentException(Objects.requireNonNull(e.getCause()).getMessage(), e);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(shape.constructor().toString(), e);
    }
  }

  private static Object empty(Class<?> type) {
    if (type.isRecord()) {
      Shape shape = SHAPES.get(type);
      return create(shape, new Object[shape.components().size()]);
    }
    return switch (type.getSimpleName()) {
      case "boolean" -> false;
      case "String" -> "";
      case "Instant" -> Instant.EPOCH;
      case "List" -> List.of();
      case "Map" -> Map.of();
      default -> 0;
    };
  }
}
