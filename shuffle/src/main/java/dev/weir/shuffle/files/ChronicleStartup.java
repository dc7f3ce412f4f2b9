package dev.weir.shuffle.files;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import net.openhft.chronicle.core.OS;
import net.openhft.chronicle.core.cleaner.CleanerServiceLocator;
import net.openhft.chronicle.core.shutdown.PriorityHook;

/**
 * Loads Chronicle without its side effects on the host. Only system properties can prevent those,
 * so each that the host has not set is set while Chronicle's classes initialise, and then removed.
 */
final class ChronicleStartup {
  private static boolean done;

  private ChronicleStartup() {}

  static synchronized void run(Path ownFolder) {
    if (done) {
      return;
    }
    Map<String, String> quiet =
        Map.of(
            // Or it copies a nearby system.properties file into the host's properties.
            "system.properties", "META-INF/weir/empty.properties",
            // Or it leaves a folder named target in the temp folder.
            "project.build.directory", ownFolder.resolve("absent").toString(),
            // Or it logs each mapping that took two milliseconds.
            "disable.perf.info", "true",
            // Or SLF4J complains on standard error in a host that does not log.
            "slf4j.internal.verbosity", "ERROR");
    List<String> added = new ArrayList<>();
    try {
      quiet.forEach((key, value) -> {
        if (System.getProperties().putIfAbsent(key, value) == null) {
          added.add(key);
        }
      });
      registerHookUnlessExiting();
      OS.memory();
      findCleanerQuietly();
      done = true;
    } finally {
      added.forEach(System::clearProperty);
    }
  }

  /**
   * Chronicle registers a shutdown hook from a static initialiser, which fails for good if the JVM
   * is already shutting down. It tries only once, so that attempt is made here, where it may fail.
   */
  private static void registerHookUnlessExiting() {
    try {
      PriorityHook.add(0, () -> {});
    } catch (IllegalStateException _) {
      // The hook only hastens releases that the end of the process makes anyway.
    }
  }

  /**
   * Chronicle tries each of its buffer cleaners, and one that it then passes over prints a warning.
   */
  private static void findCleanerQuietly() {
    Logger logger = Logger.getLogger("net.openhft.chronicle.core.internal.cleaner");
    Level level = logger.getLevel();
    logger.setLevel(Level.OFF);
    try {
      CleanerServiceLocator.cleanerService();
    } finally {
      logger.setLevel(level);
    }
  }
}
