package dev.weir.shuffle.files;

import dev.weir.core.Faults;
import dev.weir.core.Settings;
import dev.weir.errors.WeirException;
import dev.weir.memory.Page;
import dev.weir.memory.Raw;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;

/** What the tests need done in a JVM of its own. */
final class Child {
  private Child() {}

  /** Starts a task in {@code folder}, with this JVM's flags or with none. */
  static Process start(Path folder, boolean withFlags, String task) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    if (withFlags) {
      ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
          .filter(flag -> flag.startsWith("--"))
          .forEach(command::add);
    }
    // Without a logging provider, as in a host that has none.
    String classPath = System.getProperty("java.class.path").replace("slf4j-nop", "absent");
    command.addAll(List.of("-Djava.io.tmpdir=" + folder, "-cp", classPath));
    command.addAll(List.of(Child.class.getName(), task));
    return new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
  }

  public static void main(String[] arguments) throws Exception {
    Path root = Path.of("").toAbsolutePath();
    switch (arguments[0]) {
      case "flags" -> checkFlags();
      case "hold" -> hold(root);
      case "open" -> new Rig(root).close();
      case "properties" -> printNewProperties(root);
      case "truncate" -> truncateWhileWriting(root);
      default -> throw new IllegalArgumentException(arguments[0]);
    }
  }

  private static void checkFlags() {
    try {
      JvmFlags.check();
    } catch (WeirException e) {
      System.out.println(e.getMessage());
    }
  }

  private static void hold(Path root) throws IOException {
    try (Rig rig = new Rig(root)) {
      rig.append(rig.create(), new byte[1000]);
      System.out.println("ready");
      System.in.read();
    }
  }

  private static void printNewProperties(Path root) {
    Set<String> before = new HashSet<>(System.getProperties().stringPropertyNames());
    try (Rig rig = new Rig(root)) {
      ShuffleFile file = rig.create();
      rig.read(file, rig.append(file, new byte[1000]));
    }
    System.getProperties().stringPropertyNames().stream()
        .filter(name -> !before.contains(name) && !name.equals("user.timezone"))
        .forEach(System.out::println);
  }

  /** Enough rounds that the copy is hit while interpreted, and as each compiler leaves it. */
  private static void truncateWhileWriting(Path root) throws Exception {
    Random random = new Random(7);
    Set<String> outcomes = new TreeSet<>();
    Settings settings = Rig.settings(root).with("spill.limit", "1g");
    try (Rig rig = new Rig(settings, DiskBlocks.forThisSystem(), Faults.NONE);
        Page page = rig.memory.allocate(1 << 18)) {
      Raw.copyFromArray(Rig.bytes(random, 1 << 18, 1), 0, page.address(), 1 << 18);
      for (int round = 0; round < 40; round++) {
        try (ShuffleFile file = rig.create();
            RandomAccessFile outside =
                new RandomAccessFile(Rig.under(root, ".shuffle").getFirst().toFile(), "rw")) {
          long first = file.append(page.address(), 1 + random.nextInt(1 << 18));
          Thread cutter = Thread.ofPlatform().start(() -> cut(outside));
          if (round % 2 == 0) {
            cutter.join();
          }
          try {
            do {
              file.append(page.address(), 1 + random.nextInt(1 << 18));
            } while (cutter.isAlive());
            rig.read(file, first);
            outcomes.add("unnoticed");
          } catch (WeirException e) {
            outcomes.add(e.code().name());
          }
          cutter.join();
        }
      }
    }
    System.out.println(outcomes);
  }

  private static void cut(RandomAccessFile file) {
    try {
      file.setLength(0);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }
}
