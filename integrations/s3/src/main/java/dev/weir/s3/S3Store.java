package dev.weir.s3;

import dev.weir.formats.objects.ObjectStore;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * One bucket of S3.
 *
 * <p>Each object that is written carries a random mark. If the reply to a write is lost, the mark
 * of the object that is then there says whether it is this writer's.
 */
final class S3Store implements ObjectStore {
  private static final String MARK = "weir-write";
  private static final String BYTES = "application/octet-stream";

  private final S3Client client;
  private final String bucket;

  S3Store(S3Client client, String bucket) {
    this.client = client;
    this.bucket = bucket;
  }

  private Retries retries(String key) {
    return new Retries(place(key));
  }

  private String place(String key) {
    return "s3://" + bucket + "/" + key;
  }

  @Override
  public KeyPage list(String prefix, boolean deep, int most, @Nullable String from)
      throws IOException {
    // Some stores apply `encoding-type` to the continuation token too, and then pass over keys.
    ListObjectsV2Response page =
        retries(prefix)
            .send(() ->
                client.listObjectsV2(list ->
                    list.bucket(bucket)
                        .prefix(prefix)
                        .delimiter(deep ? null : "/")
                        .maxKeys(most)
                        .continuationToken(from)));
    if (Boolean.TRUE.equals(page.isTruncated())
        && (page.nextContinuationToken() == null || page.nextContinuationToken().equals(from))) {
      throw new IOException("the store does not say where its listing goes on");
    }
    SequencedMap<String, Head> objects = new LinkedHashMap<>();
    for (S3Object object : page.contents()) {
      objects.put(object.key(), head(object.size(), object.lastModified(), object.eTag()));
    }
    return new KeyPage(
        objects,
        page.commonPrefixes().stream().map(CommonPrefix::prefix).toList(),
        Boolean.TRUE.equals(page.isTruncated()) ? page.nextContinuationToken() : null);
  }

  /** Some stores leave the quotes off a tag, in a listing or in a header. */
  private static Head head(long size, Instant modified, @Nullable String tag) {
    return new Head(size, modified, tag == null ? "" : tag.replace("\"", ""));
  }

  @Override
  public Optional<Head> head(String key) throws IOException {
    return describe(key)
        .map(found -> head(found.contentLength(), found.lastModified(), found.eTag()));
  }

  private Optional<HeadObjectResponse> describe(String key) throws IOException {
    try {
      return Optional.of(read(key, () -> client.headObject(head -> head.bucket(bucket).key(key))));
    } catch (NoSuchFileException _) {
      return Optional.empty();
    }
  }

  /**
   * S3 answers 403 for a missing key unless the whole bucket may be listed. A policy that lets a
   * prefix be listed can still show that.
   */
  private <T> T read(String key, Supplier<T> request) throws IOException {
    try {
      return retries(key).send(request);
    } catch (AccessDeniedException e) {
      if (list(key, true, 1, null).objects().containsKey(key)) {
        throw e;
      }
      throw new NoSuchFileException(place(key));
    }
  }

  @Override
  public Body get(String key, long start, long end, @Nullable String version) throws IOException {
    String range =
        start == 0 && end == Long.MAX_VALUE
            ? null
            : "bytes=" + start + "-" + (end == Long.MAX_VALUE ? "" : end - 1);
    String tag = version == null || version.isEmpty() ? null : '"' + version + '"';
    ResponseInputStream<GetObjectResponse> bytes =
        read(
            key,
            () -> client.getObject(get -> get.bucket(bucket).key(key).range(range).ifMatch(tag)));
    GetObjectResponse answer = bytes.response();
    String part = answer.contentRange();
    Head head =
        head(
            part == null
                ? answer.contentLength()
                : Long.parseLong(part.substring(part.indexOf('/') + 1)),
            answer.lastModified(),
            answer.eTag());
    Download download = new Download(bytes);
    if (start > 0 && part == null) {
      download.close();
      throw new IOException("the store does not serve ranges of an object");
    }
    return new Body(download, head);
  }

  /** The SDK's own stream would read all that is left when it is closed. */
  private static final class Download extends FilterInputStream {
    private final ResponseInputStream<GetObjectResponse> bytes;
    private long left;

    Download(ResponseInputStream<GetObjectResponse> bytes) {
      super(bytes);
      this.bytes = bytes;
      left = bytes.response().contentLength();
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int at, int length) throws IOException {
      try {
        int count = bytes.read(into, at, length);
        left -= Math.max(count, 0);
        return count;
      } catch (SdkException e) {
        throw new IOException("the connection to the store broke", e);
      }
    }

    @Override
    public void close() throws IOException {
      if (left > 0) {
        bytes.abort();
      } else {
        bytes.close();
      }
    }
  }

  @Override
  public void put(String key, byte[] bytes, boolean onlyIfAbsent) throws IOException {
    String mark = UUID.randomUUID().toString();
    write(
        key,
        mark,
        () ->
            client.putObject(
                put ->
                    put.bucket(bucket)
                        .key(key)
                        .metadata(Map.of(MARK, mark))
                        .ifNoneMatch(onlyIfAbsent ? "*" : null),
                RequestBody.fromBytes(bytes)));
  }

  private void write(String key, String mark, Supplier<?> request) throws IOException {
    Retries retries = retries(key);
    try {
      retries.send(request);
    } catch (IOException failure) {
      if (retries.mayHaveArrived()) {
        Optional<HeadObjectResponse> there;
        try {
          there = describe(key);
        } catch (IOException e) {
          throw new Undecided(String.valueOf(e.getMessage()));
        }
        if (there.isPresent() && mark.equals(there.get().metadata().get(MARK))) {
          return;
        }
        // Only another's object, in the way of a condition, shows that no attempt can arrive late.
        if (there.isEmpty() || !(failure instanceof Replaced)) {
          throw new Undecided(String.valueOf(failure.getMessage()));
        }
      }
      throw switch (failure) {
        case Replaced _ -> new FileAlreadyExistsException(place(key));
        case Retries.Unsupported _ -> throw new UnsupportedOperationException(failure.getMessage());
        default -> failure;
      };
    }
  }

  @Override
  public Upload upload(String key, boolean isOnlyWriter) throws IOException {
    String mark = UUID.randomUUID().toString();
    Retries retries = retries(key);
    String id = null;
    try {
      id =
          retries
              .send(() ->
                  client.createMultipartUpload(
                      create -> create.bucket(bucket).key(key).metadata(Map.of(MARK, mark))))
              .uploadId();
      return new Parts(key, mark, id);
    } finally {
      if (isOnlyWriter && retries.mayHaveArrived()) {
        abortOthers(key, id);
      }
    }
  }

  /**
   * Takes back the uploads that were started by attempts whose replies were lost. They have no
   * parts.
   */
  private void abortOthers(String key, @Nullable String kept) {
    try {
      for (MultipartUpload upload :
          retries(key)
              .send(() -> client.listMultipartUploads(list -> list.bucket(bucket).prefix(key)))
              .uploads()) {
        if (upload.key().equals(key) && !upload.uploadId().equals(kept)) {
          abort(key, upload.uploadId());
        }
      }
    } catch (IOException _) {
      // They cost nothing, and a writer need not have the right to list them.
    }
  }

  private void abort(String key, String id) throws IOException {
    try {
      retries(key)
          .send(() ->
              client.abortMultipartUpload(abort -> abort.bucket(bucket).key(key).uploadId(id)));
    } catch (NoSuchFileException _) {
      // An earlier attempt arrived, or the upload was completed.
    }
  }

  private final class Parts implements Upload {
    private final String key;
    private final String mark;
    private final String id;
    private final Map<Integer, CompletedPart> parts = new ConcurrentSkipListMap<>();

    Parts(String key, String mark, String id) {
      this.key = key;
      this.mark = mark;
      this.id = id;
    }

    @Override
    public void add(int number, Path file, long offset, long length) throws IOException {
      String tag;
      try (FileChannel source = FileChannel.open(file)) {
        // The SDK reads a part once to sign it, and once for each attempt.
        RequestBody body =
            RequestBody.fromContentProvider(
                () -> new FileRange(source, offset, offset + length), length, BYTES);
        tag =
            retries(key)
                .send(() ->
                    client.uploadPart(
                        part ->
                            part.bucket(bucket)
                                .key(key)
                                .uploadId(id)
                                .partNumber(number)
                                .contentLength(length),
                        body))
                .eTag();
      }
      parts.put(number, CompletedPart.builder().partNumber(number).eTag(tag).build());
    }

    @Override
    public void complete(boolean onlyIfAbsent) throws IOException {
      write(
          key,
          mark,
          () ->
              client.completeMultipartUpload(complete ->
                  complete
                      .bucket(bucket)
                      .key(key)
                      .uploadId(id)
                      .multipartUpload(all -> all.parts(parts.values()))
                      .ifNoneMatch(onlyIfAbsent ? "*" : null)));
    }

    @Override
    public void abort() throws IOException {
      S3Store.this.abort(key, id);
    }
  }

  private static final class FileRange extends InputStream {
    private final FileChannel file;
    private final long end;
    private long position;

    FileRange(FileChannel file, long start, long end) {
      this.file = file;
      this.end = end;
      position = start;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int at, int length) throws IOException {
      if (position == end) {
        return length == 0 ? 0 : -1;
      }
      int count =
          file.read(ByteBuffer.wrap(into, at, (int) Math.min(length, end - position)), position);
      position += Math.max(count, 0);
      return count;
    }
  }

  @Override
  public void delete(String key) throws IOException {
    try {
      retries(key).send(() -> client.deleteObject(delete -> delete.bucket(bucket).key(key)));
    } catch (NoSuchFileException _) {
      // S3 itself says nothing of this, but other stores do.
    }
  }

  @Override
  public void close() {
    client.close();
  }
}
