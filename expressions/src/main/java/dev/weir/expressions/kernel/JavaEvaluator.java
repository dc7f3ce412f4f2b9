package dev.weir.expressions.kernel;

import dev.weir.core.UserCode;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.JavaValues;
import dev.weir.memory.Raw;
import dev.weir.memory.Reservation;
import dev.weir.types.DataType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Calls a caller's function on each row. A null for a primitive argument gives null with no call.
 */
public final class JavaEvaluator implements Evaluator {
  private static final MethodHandle ELEMENT = MethodHandles.arrayElementGetter(long[].class);

  private static final int STEPS_PER_CALL = 1024;

  private final String name;
  private final Evaluator rows;

  public JavaEvaluator(Call call, MethodHandle function, CompileContext context) {
    name = "The function `" + call.function().sqlName() + "`";
    int[] primitives =
        IntStream.range(0, call.arguments().size())
            .filter(at -> function.type().parameterType(at).isPrimitive())
            .toArray();
    MethodHandle onRow = onRow(call, function);
    int[] variable =
        IntStream.range(0, call.arguments().size())
            .filter(at -> Storage.of(call.argument(at).type()) == Storage.VIEW)
            .toArray();
    rows =
        new RowEvaluator(
            call,
            (site, out, values) -> {
              for (int at : primitives) {
                if (values[at] == 0) {
                  return false;
                }
              }
              long heapBytes = 0;
              for (int at : variable) {
                heapBytes +=
                    values[at] == 0
                        ? 0
                        : Expressions.heapBytes(call.argument(at).type(), Views.length(values[at]));
              }
              site.useHeap(heapBytes);
              // The host's code may be slow, so the query is checked every few rows.
              site.spend(STEPS_PER_CALL + heapBytes);
              try {
                return (boolean) onRow.invokeExact(site, out, values);
              } catch (Reservation.RationSpent e) {
                throw e;
              } catch (Throwable e) {
                throw UserCode.failure(name, e);
              }
            },
            context);
  }

  @Override
  public Vector evaluate(Batch input) {
    return UserCode.within(name, () -> rows.evaluate(input));
  }

  /** Returns a handle with the signature of {@link RowEvaluator.Operation}. */
  private static MethodHandle onRow(Call call, MethodHandle function) {
    MethodType type = function.type();
    MethodHandle[] readers = new MethodHandle[type.parameterCount()];
    Arrays.setAll(
        readers,
        at ->
            MethodHandles.filterReturnValue(
                MethodHandles.insertArguments(ELEMENT, 1, at),
                reader(type.parameterType(at), call.argument(at).type())));
    MethodHandle onValues =
        MethodHandles.permuteArguments(
            MethodHandles.filterArguments(function, 0, readers),
            MethodType.methodType(type.returnType(), long[].class),
            new int[readers.length]);
    return MethodHandles.collectArguments(writer(type.returnType(), call.type()), 2, onValues);
  }

  private static MethodHandle reader(Class<?> wanted, DataType type) {
    MethodHandle read;
    if (wanted == double.class || wanted == float.class) {
      read = find(Raw.class, wanted == double.class ? "getDouble" : "getFloat", wanted, long.class);
    } else if (wanted.isPrimitive()) {
      read =
          MethodHandles.insertArguments(
              find(Raw.class, "get", long.class, long.class, int.class),
              1,
              Storage.of(type).width());
    } else {
      read =
          find(JavaEvaluator.class, "read", Object.class, DataType.class, long.class).bindTo(type);
    }
    return MethodHandles.explicitCastArguments(read, MethodType.methodType(wanted, long.class));
  }

  private static MethodHandle writer(Class<?> given, DataType type) {
    MethodHandle write;
    if (given == double.class || given == float.class) {
      write = find(JavaEvaluator.class, "write", boolean.class, Site.class, long.class, given);
    } else if (given.isPrimitive()) {
      write =
          MethodHandles.insertArguments(
              find(
                  JavaEvaluator.class,
                  "write",
                  boolean.class,
                  int.class,
                  Site.class,
                  long.class,
                  long.class),
              0,
              Storage.of(type).width());
    } else {
      write =
          find(
                  JavaEvaluator.class,
                  "write",
                  boolean.class,
                  DataType.class,
                  Site.class,
                  long.class,
                  Object.class)
              .bindTo(type);
    }
    return MethodHandles.explicitCastArguments(
        write, MethodType.methodType(boolean.class, Site.class, long.class, given));
  }

  private static MethodHandle find(
      Class<?> owner, String method, Class<?> result, Class<?>... arguments) {
    try {
      return MethodHandles.lookup()
          .findStatic(owner, method, MethodType.methodType(result, arguments));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(method, e);
    }
  }

  static @Nullable Object read(DataType type, long address) {
    return address == 0 ? null : Values.read(type, address);
  }

  static boolean write(Site site, long out, double value) {
    Raw.putDouble(out, value);
    return true;
  }

  static boolean write(Site site, long out, float value) {
    Raw.putFloat(out, value);
    return true;
  }

  static boolean write(int width, Site site, long out, long value) {
    Raw.put(out, width, value);
    return true;
  }

  static boolean write(DataType type, Site site, long out, @Nullable Object value) {
    if (value == null) {
      return false;
    }
    Object converted = JavaValues.convert(value, type);
    if (Storage.of(type) != Storage.VIEW) {
      return site.put(out, type, converted);
    }
    byte[] bytes = Values.bytes(converted);
    Raw.copyFromArray(bytes, 0, site.startBytes(out, bytes.length), bytes.length);
    return site.finishBytes(out);
  }
}
