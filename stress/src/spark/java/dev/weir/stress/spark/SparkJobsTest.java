package dev.weir.stress.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Weir;
import java.io.ByteArrayOutputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs each job of the {@code jobs} package on real Spark, and on Weir with only its imports and
 * its opening line changed.
 */
class SparkJobsTest {
  private static final Path JOBS = Path.of("src/spark/java/dev/weir/stress/spark/jobs");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SessionsJob",
        "FunnelJob",
        "CohortsJob",
        "DimensionJob",
        "FeaturesJob",
        "TypedJob"
      })
  void aJobCarriesOver(String name) throws Exception {
    Path source =
        Files.writeString(
            folder.resolve(name + ".java"),
            carriedOver(Files.readString(JOBS.resolve(name + ".java"))));
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    errors,
                    errors,
                    "-proc:none",
                    "-cp",
                    System.getProperty("java.class.path"),
                    source.toString()))
        .as(() -> errors.toString(UTF_8))
        .isZero();
    List<?> actual;
    try (URLClassLoader loader =
            new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader());
        Weir weir = Weir.builder().memory("256m").open()) {
      Class<?> job = loader.loadClass(name);
      job.getField("engine").set(null, weir);
      actual = run(job, "weir");
    }
    try (RealSpark _ = new RealSpark()) {
      List<?> expected = run(Class.forName("dev.weir.stress.spark.jobs." + name), "spark");
      assertThat(expected).hasSizeGreaterThan(10);
      assertThat(actual).isEqualTo(expected);
    }
  }

  private List<?> run(Class<?> job, String place) throws Exception {
    return (List<?>)
        job.getMethod("run", Path.class).invoke(null, Files.createDirectory(folder.resolve(place)));
  }

  /** The engine comes through a field, so that the test can close it. */
  private static String carriedOver(String job) {
    return job.replaceFirst(
            "package .*;",
            "import dev.weir.*; import dev.weir.function.*; import dev.weir.types.*;")
        .replace("static org.apache.spark.sql.functions", "static dev.weir.functions")
        .replaceAll("import org\\.apache.*", "")
        .replaceFirst("SparkSession spark = .*", "Weir spark = engine;")
        .replaceFirst("}\\s*$", "public static Weir engine; }");
  }
}
