package dev.weir.objects;

import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.sql.Date;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;

/** The classes that a caller's function was written to take, which its generic interface hides. */
public final class DeclaredArguments {
  private DeclaredArguments() {}

  /**
   * Returns the parameters of a function's implementation of a method, or the method's own if they
   * cannot be seen.
   */
  public static List<Class<?>> of(Object function, Method method) {
    Class<?> type = function.getClass();
    try {
      if (type.isHidden()) {
        // A serializable lambda describes itself.
        Method describe = type.getDeclaredMethod("writeReplace");
        if (describe.trySetAccessible()
            && describe.invoke(function) instanceof SerializedLambda lambda) {
          return MethodType.fromMethodDescriptorString(
                  lambda.getInstantiatedMethodType(), type.getClassLoader())
              .parameterList();
        }
      }
    } catch (ReflectiveOperationException _) {
      return List.of(method.getParameterTypes());
    }
    List<Method> written =
        Stream.of(type.getMethods())
            .filter(own ->
                !own.isBridge()
                    && own.getName().equals(method.getName())
                    && own.getParameterCount() == method.getParameterCount())
            .toList();
    return List.of((written.size() == 1 ? written.getFirst() : method).getParameterTypes());
  }

  /**
   * Gives a time as the class of {@code java.sql} that a parameter has, as Spark does. Other values
   * stay.
   */
  public static Object fitted(Object value, Class<?> parameter) {
    return switch (value) {
      case Instant time when parameter == Timestamp.class -> Timestamp.from(time);
      case LocalDate day when parameter == Date.class -> Date.valueOf(day);
      default -> value;
    };
  }
}
