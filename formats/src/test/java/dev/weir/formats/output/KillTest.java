package dev.weir.formats.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Faults;
import dev.weir.formats.Options;
import dev.weir.formats.files.InputFile;
import dev.weir.testing.Jvm;
import dev.weir.types.DataTypes;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stops a process dead at each step of a commit. */
class KillTest {
  private static final int KILLED = 9;

  @TempDir Path folder;

  /** Takes the path, the mode, the overwrite mode and the step. */
  public static void main(String[] arguments) throws IOException {
    AtomicInteger left = new AtomicInteger(Integer.parseInt(arguments[3]));
    Faults kill =
        _ -> {
          if (left.getAndDecrement() == 0) {
            Runtime.getRuntime().halt(KILLED);
          }
        };
    Options options =
        new Options("test", Map.of("partitionOverwriteMode", arguments[2]), WriteOptions.NAMES);
    Destination destination =
        new Destination(
            Path.of(arguments[0]),
            Destination.Mode.valueOf(arguments[1]),
            new StructType(List.of(new StructField("k", DataTypes.IntegerType, true))),
            null,
            false,
            WriteOptions.of(options));
    try (Staging staging = Staging.begin(Staging.real(destination.path()), kill)) {
      Publication publication = new Publication(destination, ".csv", staging);
      assertThat(publication.prepare(new FilesRead(List.of(), Set.of()))).isTrue();
      create(staging.fresh(), "k=2/new.csv");
      staging.step();
      create(staging.fresh(), "k=3/new.csv");
      publication.commit();
    }
  }

  private static void create(Path root, String name) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    Files.writeString(root.resolve(name), name);
  }

  private static String contents(Stream<Path> files) throws IOException {
    Set<String> found = new TreeSet<>();
    for (Path path : files.filter(DataFiles::isData).toList()) {
      found.add(Files.readString(path));
    }
    return String.join(" ", found);
  }

  @ParameterizedTest
  @CsvSource({
    "OVERWRITE, static, k=2/new.csv k=3/new.csv",
    "OVERWRITE, dynamic, k=1/old.csv k=2/new.csv k=3/new.csv",
    "APPEND, dynamic, k=1/old.csv k=2/new.csv k=2/old.csv k=3/new.csv"
  })
  @Tag("sweep")
  void theOldOrTheNewDataIsThereWhole(String mode, String scope, String after) throws Exception {
    String before = "k=1/old.csv k=2/old.csv";
    Set<String> seen = new HashSet<>();
    for (int step = 0, exit = KILLED; exit == KILLED; step++) {
      Path out = folder.toRealPath().resolve(step + "/out");
      for (String name : before.split(" ", -1)) {
        create(out, name);
      }
      exit =
          Jvm.of(
                  "-XX:TieredStopAtLevel=1",
                  KillTest.class.getName(),
                  out.toString(),
                  mode,
                  scope,
                  "" + step)
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start()
              .waitFor();
      assertThat(exit).isIn(0, KILLED);
      String found = contents(InputFile.list(List.of(out)).stream().map(InputFile::path));
      seen.add(found);

      try (Staging next = Staging.begin(out, Faults.NONE)) {
        Commit.recover(out, next);
      }
      assertThat(contents(Trees.list(out).stream())).isEqualTo(found);
      assertThat(out.getParent().toFile().list()).containsExactly("out");
    }
    assertThat(seen).containsExactlyInAnyOrder(before, after);
  }
}
