package dev.weir.testing;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Passes requests to an S3 server on loopback, one for each connection, and spoils those that it is
 * told to. It works on bytes, since a signature covers the headers.
 */
public final class FaultyProxy implements AutoCloseable {
  /** What becomes of a request. */
  public enum Fault {
    NONE,
    /** It is answered with 503, and not passed on. */
    THROTTLED,
    /** It is answered with 403 and its own headers, as S3 answers a wrong signature. */
    DENIED,
    /** It is answered with 501. */
    UNSUPPORTED,
    /** The connection closes, and it is not passed on. */
    DROPPED,
    /** It is carried out, and the connection closes. */
    REPLY_LOST,
    /** Its reply ends halfway through the body. */
    CUT
  }

  /** The head of a request. Names of headers are in lower case. */
  public record Request(String method, URI target, Map<String, String> headers) {
    public String bucket() {
      return target.getPath().split("/", 3)[1];
    }

    public String key() {
      String[] names = target.getPath().split("/", 3);
      return names.length > 2 ? names[2] : "";
    }

    public boolean has(String parameter) {
      return ("&" + target.getRawQuery()).contains("&" + parameter);
    }

    /** Returns whether it makes an object visible. */
    public boolean publishes() {
      return method.equals(has("uploadId") ? "POST" : "PUT");
    }
  }

  public volatile Duration delay = Duration.ZERO;
  public volatile Function<Request, Fault> faults = _ -> Fault.NONE;
  public final AtomicLong requests = new AtomicLong();

  /** The bytes of the replies' bodies that have been sent. */
  public final AtomicLong bytes = new AtomicLong();

  private final ServerSocket listener = new ServerSocket(0, 512, InetAddress.getLoopbackAddress());
  private final ReentrantLock conditions = new ReentrantLock();
  private final int serverPort;
  private final Predicate<Request> isTaken;

  /** Takes what says that a write with {@code If-None-Match} must fail. */
  FaultyProxy(int serverPort, Predicate<Request> isTaken) throws IOException {
    this.serverPort = serverPort;
    this.isTaken = isTaken;
    Thread.ofPlatform().daemon().start(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        Thread.ofVirtual().start(() -> serve(client));
      }
    } catch (IOException _) {
      // It was closed.
    }
  }

  private void serve(Socket client) {
    try (client) {
      client.setTcpNoDelay(true);
      InputStream in = new BufferedInputStream(client.getInputStream());
      String head = head(in);
      String[] first = head.split(" ", 3);
      Request request = new Request(first[0], URI.create(first[1]), headers(head));
      byte[] body =
          in.readNBytes(Integer.parseInt(request.headers.getOrDefault("content-length", "0")));
      requests.incrementAndGet();
      Thread.sleep(delay);
      OutputStream out = client.getOutputStream();
      Fault fault = faults.apply(request);
      switch (fault) {
        case THROTTLED -> refuse(request, out, 503, "SlowDown");
        case DENIED -> refuse(request, out, 403, "SignatureDoesNotMatch");
        case UNSUPPORTED -> refuse(request, out, 501, "NotImplemented");
        case DROPPED -> {}
        default -> {
          OutputStream reply = fault == Fault.REPLY_LOST ? OutputStream.nullOutputStream() : out;
          if (!request.publishes() || !request.headers.containsKey("if-none-match")) {
            pass(head, body, reply, fault);
            return;
          }
          conditions.lock();
          try {
            if (isTaken.test(request)) {
              refuse(request, reply, 412, "PreconditionFailed");
            } else {
              pass(head, body, reply, fault);
            }
          } finally {
            conditions.unlock();
          }
        }
      }
    } catch (IOException | InterruptedException _) { // The client has gone.
    }
  }

  private void pass(String head, byte[] body, OutputStream out, Fault fault) throws IOException {
    try (Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
      server.setTcpNoDelay(true);
      server
          .getOutputStream()
          .write(
              (head.replaceAll("(?im)^connection:.*\\r\\n", "").strip()
                      + "\r\nConnection: close\r\n\r\n")
                  .getBytes(StandardCharsets.ISO_8859_1));
      server.getOutputStream().write(body);
      InputStream in = new BufferedInputStream(server.getInputStream());
      String answer = head(in);
      if (fault == Fault.CUT) {
        // Without a length, a body that was cut would look whole.
        byte[] all = in.readAllBytes();
        out.write(
            (headers(answer).containsKey("content-length")
                    ? answer
                    : answer.strip() + "\r\nContent-Length: " + all.length + "\r\n\r\n")
                .getBytes(StandardCharsets.ISO_8859_1));
        out.write(all, 0, all.length / 2);
        return;
      }
      out.write(answer.getBytes(StandardCharsets.ISO_8859_1));
      byte[] chunk = new byte[64 * 1024];
      for (int count; (count = in.read(chunk)) > 0; ) {
        bytes.addAndGet(count);
        out.write(chunk, 0, count);
      }
    }
  }

  private static void refuse(Request request, OutputStream out, int status, String code)
      throws IOException {
    String body =
        request.method.equals("HEAD")
            ? ""
            : "<Error><Code>%s</Code><Message>%s</Message></Error>"
                .formatted(code, request.headers);
    out.write(
        "HTTP/1.1 %d Refused\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s"
            .formatted(status, body.length(), body)
            .getBytes(StandardCharsets.ISO_8859_1));
  }

  private static String head(InputStream in) throws IOException {
    StringBuilder text = new StringBuilder();
    while (text.indexOf("\r\n\r\n", Math.max(0, text.length() - 4)) < 0) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException();
      }
      text.append((char) next);
    }
    return text.toString();
  }

  private static Map<String, String> headers(String head) {
    return head.strip()
        .lines()
        .skip(1)
        .map(line -> line.split(":", 2))
        .collect(
            Collectors.toMap(
                parts -> parts[0].toLowerCase(Locale.ROOT),
                parts -> parts[1].strip(),
                (first, _) -> first));
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
