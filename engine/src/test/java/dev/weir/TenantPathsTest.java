package dev.weir;

import static dev.weir.errors.ErrorCode.ACCESS_DENIED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.WeirException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a tenant's SQL gives does not depend on anything outside its roots. */
class TenantPathsTest extends EngineFixture {
  @TempDir Path folder;
  private Path mine;
  private Path acme;

  @BeforeEach
  void makeRoot() throws IOException {
    mine = Files.createDirectory(folder.resolve("mine"));
    acme = folder.resolve("acme");
    Files.writeString(mine.resolve("ok.csv"), "a\n1\n");
  }

  private Weir tenant(Path root) {
    return weir.newReadOnlySession(Map.of("files.roots", root.toString()));
  }

  private String outcome(Path root, String path) {
    try (Weir tenant = tenant(root)) {
      return rows(tenant.sql("SELECT * FROM csv.`" + folder + "/" + path + "`")).toString();
    } catch (WeirException e) {
      return e.getMessage();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "acme/../mine/ok.csv",
        "acme/back/ok.csv",
        "acme/data/../../mine/ok.csv",
        "mine/../acme/../mine/ok.csv",
        "ac*/../mine/ok.csv",
        "mine/sub/*/../../../acme/data",
        "mine/sub/*/out/../back/ok.csv",
        "mine/sub",
        "mine/sub/*/out",
        "mine/sub/*/*/data/*.csv",
        "mine/sub/*/*/nothing*",
        "mine/sub/**/x.csv",
        "mine/sub/deep/out",
        "mine/sub/deep/out/data/x.csv",
        "mine/file.csv",
        "mine/f*.csv"
      })
  void theOutcomeIsTheSameWhateverLiesOutside(String path) throws IOException {
    Files.createSymbolicLink(
        Files.createDirectories(mine.resolve("sub/deep")).resolve("out"), acme);
    Files.createSymbolicLink(mine.resolve("file.csv"), acme.resolve("data/x.csv"));
    String withNothing = outcome(mine, path);
    Files.writeString(Files.createDirectories(acme.resolve("data")).resolve("x.csv"), "a\n7\n");
    Files.createSymbolicLink(acme.resolve("back"), mine);
    assertThat(outcome(mine, path)).isEqualTo(withNothing).doesNotContain("[7]");
    Files.createDirectory(acme.resolve("_delta_log"));
    assertThat(outcome(mine, path)).isEqualTo(withNothing);
  }

  @ParameterizedTest
  @ValueSource(strings = {"_delta_log", "metadata"})
  void aLinkWithTheNameOfATablesLogIsNotFollowedOutside(String log) throws IOException {
    Files.createSymbolicLink(mine.resolve(log), acme);
    String withNothing = outcome(mine, "mine");
    Files.writeString(Files.createDirectory(acme).resolve("version-hint.text"), "1");
    assertThat(outcome(mine, "mine")).isEqualTo(withNothing).contains("ACCESS_DENIED");
  }

  @Test
  void aMissingRootIsNotComparedWithItsNeighbours() {
    assertThat(outcome(folder.resolve("mime"), "mime"))
        .contains("FILE_NOT_FOUND")
        .doesNotContain("mine");
    assertThat(outcome(mine, "mine/ko.csv")).contains("Did you mean `ok.csv`?");
  }

  @Test
  void linksAndDotsWithinTheRootsAndOnTheWayToThemWork() throws IOException {
    Path alias = Files.createSymbolicLink(folder.resolve("alias"), Path.of("mine"));
    Files.createSymbolicLink(
        Files.createDirectory(mine.resolve("sub")).resolve("near.csv"), Path.of("../ok.csv"));
    Files.createSymbolicLink(mine.resolve("far.csv"), alias.resolve("ok.csv"));
    for (String path :
        List.of(
            "alias/ok.csv",
            "mine/ok.csv",
            "mine/sub",
            "mine/sub/../ok.csv",
            "mine/../mine/far.csv",
            "alias/s*/*.csv")) {
      assertThat(outcome(alias, path)).as(path).isEqualTo("[[1]]");
    }
    assertThat(outcome(mine.resolve("ok.csv"), "mine/ok.csv")).isEqualTo("[[1]]");
    try (Weir tenant = tenant(mine)) {
      Path relative = Path.of("").toAbsolutePath().relativize(mine);
      assertThat(rows(tenant.sql("SELECT * FROM csv.`" + relative + "/ok.csv`")))
          .containsExactly("[1]");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json", "parquet"})
  void aViewDoesNotFollowALinkThatReplacesItsFileOrFolder(String format) throws IOException {
    Path own = Files.createDirectory(mine.resolve("t")).resolve("x." + format);
    Path secret = Files.createDirectory(acme).resolve("x." + format);
    weir.sql("SELECT 1 AS a")
        .write()
        .format(format)
        .option("singleFile", true)
        .save(own.toString());
    weir.sql("SELECT 7 AS a")
        .write()
        .format(format)
        .option("singleFile", true)
        .save(secret.toString());
    Files.setLastModifiedTime(secret, Files.getLastModifiedTime(own));
    assertThat(Files.size(secret)).isEqualTo(Files.size(own));
    try (Weir tenant = tenant(mine)) {
      tenant.sql("CREATE TEMP VIEW v AS SELECT * FROM " + format + ".`" + own + "`");
      assertThat(tenant.table("v").collectAsList()).hasSize(1);

      Files.delete(own);
      Files.createSymbolicLink(own, secret);
      assertFails(ACCESS_DENIED, "files.roots", () -> tenant.table("v").collectAsList());

      Files.move(mine.resolve("t"), mine.resolve("old"));
      Files.createSymbolicLink(mine.resolve("t"), acme);
      assertFails(ACCESS_DENIED, "files.roots", () -> tenant.table("v").collectAsList());
    }
  }

  @Test
  void settingsDoNotShowTheHostsFolders() {
    try (Weir host = Weir.builder().memory("32m").config("spill.dir", acme.toString()).open();
        Weir tenant = host.newReadOnlySession(Map.of("files.roots", mine.toString()))) {
      assertThat(rows(host.sql("SET")).toString()).contains("acme");
      assertThat(rows(tenant.sql("SET")).toString()).contains("mine").doesNotContain("acme");
      assertThat(rows(tenant.sql("SET spill.dir")).toString()).doesNotContain("acme");
    }
  }
}
