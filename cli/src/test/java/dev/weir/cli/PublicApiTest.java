package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.DocTrees;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;

/** The documented packages are all that is exported, explain themselves, and show no internals. */
class PublicApiTest {
  private static final Path ROOT = Path.of("..");
  private static final Map<String, String> MODULES =
      Map.of(
          "dev.weir",
          "engine",
          "dev.weir.function",
          "engine",
          "dev.weir.types",
          "core",
          "dev.weir.errors",
          "core",
          "dev.weir.profile",
          "profiles");

  private static List<Path> sources(String name) throws IOException {
    Path folder = ROOT.resolve(MODULES.get(name) + "/src/main/java/" + name.replace('.', '/'));
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.getFileName().toString().matches("\\w+\\.java")).toList();
    }
  }

  @Test
  void noOtherPackageIsExportedToAll() throws IOException {
    List<String> exported = new ArrayList<>();
    try (Stream<Path> modules = Files.list(ROOT)) {
      for (Path module : modules.toList()) {
        Path descriptor = module.resolve("src/main/java/module-info.java");
        if (Files.exists(descriptor)) {
          Pattern.compile("exports ([\\w.]+);")
              .matcher(Files.readString(descriptor))
              .results()
              .forEach(export -> exported.add(export.group(1)));
        }
      }
    }
    assertThat(exported).containsExactlyInAnyOrderElementsOf(MODULES.keySet());
  }

  @Test
  void signaturesNameNoInternalType() throws IOException, ClassNotFoundException {
    List<String> signatures = new ArrayList<>();
    for (String name : MODULES.keySet()) {
      for (Path source : sources(name)) {
        addSignatures(
            Class.forName(name + "." + source.getFileName().toString().replace(".java", "")),
            signatures);
      }
    }
    Pattern internal =
        Pattern.compile(
            "dev\\.weir\\.(?!(types\\.|errors\\.|profile\\.|function\\.)?[A-Z]|functions)");
    assertThat(signatures).hasSizeGreaterThan(1000).filteredOn(internal.asPredicate()).isEmpty();
  }

  private static void addSignatures(Class<?> type, List<String> into) {
    if (java.lang.reflect.Modifier.isPublic(type.getModifiers())) {
      Arrays.stream(type.getMethods()).map(Method::toGenericString).forEach(into::add);
      Arrays.stream(type.getConstructors()).map(Constructor::toGenericString).forEach(into::add);
      Arrays.stream(type.getFields()).map(Field::toGenericString).forEach(into::add);
      Arrays.stream(type.getGenericInterfaces()).forEach(each -> into.add(type + " is " + each));
      Arrays.stream(type.getDeclaredClasses()).forEach(inner -> addSignatures(inner, into));
    }
  }

  /** Javadoc, Kotlin and Scala do not all see what a public class inherits from one that is not. */
  @Test
  void noMemberComesFromAHiddenClass() throws IOException, ClassNotFoundException {
    for (Path source : sources("dev.weir")) {
      Class<?> type =
          Class.forName("dev.weir." + source.getFileName().toString().replace(".java", ""));
      if (java.lang.reflect.Modifier.isPublic(type.getModifiers())) {
        for (Class<?> parent = type.getSuperclass();
            parent != null;
            parent = parent.getSuperclass()) {
          assertThat(
                  java.lang.reflect.Modifier.isPublic(parent.getModifiers())
                      || Arrays.stream(parent.getDeclaredMethods())
                          .noneMatch(method ->
                              !method.isSynthetic()
                                  && java.lang.reflect.Modifier.isPublic(method.getModifiers())))
              .as("%s, a superclass of %s", parent, type)
              .isTrue();
        }
      }
    }
  }

  @Test
  void everyPublicMemberHasJavadoc() throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    List<String> bare = new ArrayList<>();
    try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null)) {
      for (String name : MODULES.keySet()) {
        JavacTask task =
            (JavacTask)
                compiler.getTask(
                    null,
                    files,
                    null,
                    null,
                    null,
                    files.getJavaFileObjectsFromPaths(sources(name)));
        for (CompilationUnitTree unit : task.parse()) {
          for (Tree type : unit.getTypeDecls()) {
            findBare(new TreePath(new TreePath(unit), type), DocTrees.instance(task), bare);
          }
        }
      }
    }
    assertThat(bare).isEmpty();
  }

  private static void findBare(TreePath path, DocTrees docs, List<String> into) {
    Tree owner = path.getParentPath().getLeaf();
    ModifiersTree modifiers =
        switch (path.getLeaf()) {
          case ClassTree type -> type.getModifiers();
          case MethodTree method -> method.getModifiers();
          case VariableTree field -> field.getModifiers();
          default -> null;
        };
    if (modifiers == null) {
      return;
    }
    boolean visible =
        modifiers.getFlags().contains(Modifier.PUBLIC)
            || (owner.getKind() == Tree.Kind.INTERFACE
                && !modifiers.getFlags().contains(Modifier.PRIVATE));
    // A record's comment describes its constructor, and an overridden method's that of the
    // override.
    boolean described =
        docs.getDocComment(path) != null
            || modifiers.toString().contains("@Override")
            || (owner.getKind() == Tree.Kind.RECORD
                && path.getLeaf() instanceof MethodTree method
                && method.getReturnType() == null);
    if (visible && !described) {
      into.add(
          path.getCompilationUnit().getSourceFile().getName()
              + ": "
              + path.getLeaf().toString().strip().lines().findFirst().orElse(""));
    }
    // A class that is not public can still hand its public members down to one that is.
    if (path.getLeaf() instanceof ClassTree type
        && (visible || owner instanceof CompilationUnitTree)
        && !isHelper(type)) {
      type.getMembers().forEach(member -> findBare(new TreePath(path, member), docs, into));
    }
  }

  private static boolean isHelper(ClassTree type) {
    return !type.getModifiers().getFlags().contains(Modifier.PUBLIC)
        && (type.getKind() != Tree.Kind.CLASS
            || type.getModifiers().getFlags().contains(Modifier.FINAL));
  }
}
