package dev.weir.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Runs the Java examples of a page of the manual. */
public final class ManualPage {
  private static final Pattern JAVA = Pattern.compile("(?s)```java\n(.*?)```");
  private static final Pattern IMPORT = Pattern.compile("(?m)^import .*\n");

  private ManualPage() {}

  /**
   * Returns what they print, once they have succeeded in a folder. A block is a program, or
   * statements that open an engine or use one called {@code weir}.
   */
  public static String run(Path page, Path folder) throws IOException, InterruptedException {
    StringBuilder imports =
        new StringBuilder(
            "import static dev.weir.functions.*;\nimport dev.weir.*;\nimport java.sql.*;\n");
    StringBuilder statements = new StringBuilder();
    StringBuilder output = new StringBuilder();
    for (String block :
        JAVA.matcher(Files.readString(page)).results().map(found -> found.group(1)).toList()) {
      if (block.contains("void main(")) {
        output.append(runProgram(block, folder));
      } else if (block.contains("weir")) {
        IMPORT.matcher(block).results().map(MatchResult::group).forEach(imports::append);
        statements.append(
            block.contains("Weir weir") ? "{\n" : "try (Weir weir = Weir.open()) {\n");
        statements.append(IMPORT.matcher(block).replaceAll("")).append("}\n");
      }
    }
    if (!statements.isEmpty()) {
      output.append(
          runProgram(imports + "void main() throws Exception {\n" + statements + "}\n", folder));
    }
    return output.toString();
  }

  private static String runProgram(String program, Path folder)
      throws IOException, InterruptedException {
    Files.writeString(folder.resolve("Example.java"), program);
    return Jvm.output(Jvm.of("Example.java").directory(folder.toFile()));
  }
}
