package dev.weir.cli;

import dev.weir.DataFrame;
import dev.weir.ShuffleWriter;
import dev.weir.Weir;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Calls every public method of every handle with bad arguments: while it is open, from two threads
 * at once, while it closes, and after it and its engine have closed. It runs in a JVM of its own
 * with the checked mode off, so that a stray address would crash it. It prints what is not a plain
 * exception.
 */
final class Misuse {
  private static final int ROUNDS = 4;
  private static final AtomicLong CALLS = new AtomicLong();
  private static final Set<String> FAULTS = new ConcurrentSkipListSet<>();

  private Misuse() {}

  private interface Maker {
    Object make(Weir weir) throws SQLException;
  }

  private static DataFrame rows(Weir weir) {
    return weir.range(3000).selectExpr("id AS k", "concat('a long string ', id) AS s");
  }

  private static ShuffleWriter writer(Weir weir) {
    ShuffleWriter writer =
        weir.shuffleWriter(
            Path.of("shuffle" + CALLS.incrementAndGet()), "k BIGINT, s STRING", 3, "k");
    writer.addRow(1L, "one");
    return writer;
  }

  private static final List<Maker> HANDLES =
      List.of(
          Weir::newSession,
          Weir::conf,
          Weir::udf,
          Weir::read,
          weir -> rows(weir).cache(),
          weir -> rows(weir).toLocalIterator(),
          weir -> rows(weir).first(),
          weir -> rows(weir).collectBatch(),
          weir -> rows(weir).cursor(),
          weir -> rows(weir).write(),
          weir -> rows(weir).cache().join(rows(weir), "k").prepare(),
          weir ->
              weir.input("x", "k BIGINT, s STRING")
                  .join(rows(weir).cache(), "k")
                  .prepare()
                  .newCall(),
          weir -> weir.createTable("t", "k BIGINT, s STRING"),
          weir -> weir.createTable("t", "k BIGINT, s STRING").appender(),
          weir -> weir.createBroadcastTable("b", rows(weir), "k"),
          Misuse::writer,
          weir -> {
            Path file = Path.of("read" + CALLS.incrementAndGet());
            try (ShuffleWriter writer = weir.shuffleWriter(file, "k BIGINT", 3, "k")) {
              writer.add(1L).endRow();
              writer.commit();
            }
            return weir.shuffleReader(file);
          },
          weir -> weir.dataSource().getConnection(),
          weir -> weir.dataSource().getConnection().createStatement(),
          weir ->
              weir.dataSource()
                  .getConnection()
                  .prepareStatement("SELECT id FROM range(9) WHERE id > ?"),
          weir ->
              weir.dataSource()
                  .getConnection()
                  .createStatement()
                  .executeQuery("SELECT id, repeat('x', 40) FROM range(5000)"));

  public static void main(String[] arguments) throws Exception {
    int seed = 0;
    for (Maker maker : HANDLES) {
      for (int round = 0; round < ROUNDS; round++) {
        Weir weir = Weir.builder().memory("64m").threads(2).open();
        Object handle = maker.make(weir);
        List<Object> values =
            List.of(
                -1,
                0,
                1,
                2,
                Integer.MAX_VALUE,
                -1L,
                1L,
                1.5,
                true,
                "x",
                "k",
                rows(weir).collectBatch(),
                rows(weir),
                new long[] {1},
                Path.of("absent", "file"));
        Random mine = new Random(seed++);
        Random theirs = new Random(seed++);
        callAll(handle, values, mine);
        Thread other =
            Thread.ofPlatform()
                .start(() -> IntStream.range(0, 3).forEach(_ -> callAll(handle, values, theirs)));
        callAll(handle, values, mine);
        List<Object> closing =
            round % 2 == 0 ? List.of(handle, handle, weir) : List.of(weir, weir, handle);
        for (Object each : closing) {
          if (each instanceof AutoCloseable closeable) {
            call(closeable, AutoCloseable.class.getMethod("close"));
          }
          callAll(handle, values, mine);
        }
        other.join();
      }
    }
    FAULTS.forEach(System.out::println);
    System.out.println(
        FAULTS.size() + " faults in " + (CALLS.get() > 10_000 ? "many" : "few") + " calls");
  }

  private static void callAll(Object handle, List<Object> values, Random random) {
    List<Method> methods = new ArrayList<>(List.of(handle.getClass().getMethods()));
    methods.removeIf(method ->
        method.getDeclaringClass() == Object.class
            || Modifier.isStatic(method.getModifiers())
            || method.getName().matches("close|abort|show|print.*|explain"));
    methods.sort(Comparator.comparing(Method::toString));
    Collections.shuffle(methods, random);
    for (Method method : methods) {
      call(
          handle,
          method,
          Stream.of(method.getParameterTypes())
              .map(type -> argument(type, values, random))
              .toArray());
    }
  }

  private static Object argument(Class<?> type, List<Object> values, Random random) {
    Class<?> boxed = MethodType.methodType(type).wrap().returnType();
    List<Object> fitting = values.stream().filter(boxed::isInstance).toList();
    if (!fitting.isEmpty() && (type.isPrimitive() || random.nextInt(8) > 0)) {
      return fitting.get(random.nextInt(fitting.size()));
    }
    if (type.isArray()) {
      Object array = Array.newInstance(type.getComponentType(), random.nextInt(3));
      for (int at = 0; at < Array.getLength(array); at++) {
        Array.set(array, at, argument(type.getComponentType(), values, random));
      }
      return array;
    }
    return Array.get(Array.newInstance(type, 1), 0);
  }

  private static void call(Object handle, Method method, Object... arguments) {
    CALLS.incrementAndGet();
    try {
      method.setAccessible(true);
      method.invoke(handle, arguments);
    } catch (InvocationTargetException e) {
      Throwable thrown = e.getCause();
      if (thrown instanceof Error || String.valueOf(thrown.getMessage()).contains("[INTERNAL]")) {
        FAULTS.add(method + " threw " + thrown);
      }
    } catch (IllegalAccessException e) {
      throw new LinkageError(method.toString(), e);
    }
  }
}
