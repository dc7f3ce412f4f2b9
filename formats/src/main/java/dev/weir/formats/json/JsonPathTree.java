package dev.weir.formats.json;

import dev.weir.formats.output.Bytes;
import dev.weir.memory.ByteHeap;
import dev.weir.vectors.Views;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds what several paths lead to in one pass over a text. For one thread. */
public final class JsonPathTree {
  /** A value that some paths reach. */
  private static final class Node {
    final Map<String, Node> byName = new LinkedHashMap<>();
    final Map<Long, Node> byIndex = new HashMap<>();

    /** The paths that end here, or go on by themselves. */
    int[] leaving = {};

    int depth;
    @Nullable JsonNames names;
    Node[] named = {};
  }

  private final List<Optional<JsonPath>> paths;
  private final Node root = new Node();
  private final JsonCursor in;
  private final Bytes text;

  /** For each path: whether it has found something, and where its view goes. */
  private final boolean[] found;

  private final long[] views;
  private final ByteHeap heap;

  /** Takes where to keep the strings that are not in a text as they are. */
  public JsonPathTree(List<Optional<JsonPath>> paths, JsonCursor in, ByteHeap heap, Bytes scratch) {
    this.paths = paths;
    this.in = in;
    this.heap = heap;
    text = scratch;
    found = new boolean[paths.size()];
    views = new long[paths.size()];
    for (int at = 0; at < paths.size(); at++) {
      JsonPath path = paths.get(at).orElse(null);
      Node node = root;
      for (int step = 0, direct = path == null ? 0 : path.directSteps();
          path != null && step < direct;
          step++) {
        String name = path.steps().get(step).name();
        node =
            name == null
                ? node.byIndex.computeIfAbsent(path.steps().get(step).index(), _ -> new Node())
                : node.byName.computeIfAbsent(name, _ -> new Node());
        node.depth = step + 1;
      }
      node.leaving =
          IntStream.concat(
                  IntStream.of(node.leaving), path == null ? IntStream.empty() : IntStream.of(at))
              .toArray();
    }
  }

  /** Says where a path's result for the next text goes. */
  public void aim(int path, long view) {
    views[path] = view;
  }

  public boolean hasFound(int path) {
    return found[path];
  }

  /** Parses a string. If it is not JSON, no path finds anything. */
  public void search(long view) {
    Arrays.fill(found, false);
    try {
      in.open(view);
      visit(root);
    } catch (BadJson _) {
      Arrays.fill(found, false);
    }
  }

  private void visit(Node node) {
    int first = in.peek();
    long start = in.at;
    for (int path : node.leaving) {
      in.at = start;
      if (found[path]) {
        in.skip();
      } else {
        take(path, node.depth, first);
      }
    }
    if (first == '{' && !node.byName.isEmpty()) {
      in.at = start;
      visitFields(node);
    } else if (first == '[' && !node.byIndex.isEmpty()) {
      in.at = start;
      long index = 0;
      for (boolean more = in.enter(']'); more; more = in.more(']')) {
        Node element = node.byIndex.get(index++);
        if (element == null) {
          in.skip();
        } else {
          visit(element);
        }
      }
    } else if (node.leaving.length == 0) {
      in.skip();
    }
  }

  private void visitFields(Node node) {
    if (node.names == null) {
      node.names = new JsonNames(List.copyOf(node.byName.keySet()));
      node.named = node.byName.values().toArray(Node[]::new);
    }
    JsonNames names = node.names;
    int previous = JsonNames.NONE;
    for (boolean more = in.enter('}'); more; more = in.more('}')) {
      int position = names.read(in, previous);
      previous = position == JsonNames.NONE ? previous : position;
      if (position == JsonNames.NONE || in.peek() == 'n') {
        in.skip();
      } else {
        visit(node.named[position]);
      }
    }
  }

  private void take(int path, int step, int first) {
    JsonPath own = paths.get(path).orElseThrow();
    if (step == own.steps().size() && in.isString(first)) {
      in.string();
      in.view(views[path], heap);
      found[path] = true;
      return;
    }
    text.clear();
    found[path] = own.follow(in, step, text);
    if (found[path]) {
      Views.copy(views[path], text.address(), Math.toIntExact(text.size()), heap);
    }
  }
}
