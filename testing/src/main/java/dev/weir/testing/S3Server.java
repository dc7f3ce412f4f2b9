package dev.weir.testing;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.gaul.s3proxy.AuthenticationType;
import org.gaul.s3proxy.S3Proxy;
import org.jclouds.ContextBuilder;
import org.jclouds.blobstore.BlobStore;
import org.jclouds.blobstore.BlobStoreContext;
import org.jclouds.blobstore.domain.StorageMetadata;
import org.jclouds.blobstore.options.ListContainerOptions;

/** S3Proxy on loopback, which checks signatures, behind a {@link FaultyProxy}. */
public final class S3Server implements AutoCloseable {
  public static final String ACCESS_KEY = "AKIAWEIRTESTACCESS";
  public static final String SECRET_KEY = "weir-test-secret-3f9a";

  public final FaultyProxy proxy;
  private final BlobStoreContext context;
  private final BlobStore blobs;
  private final S3Proxy server;

  /**
   * Whether writes with {@code If-None-Match} behave as on S3. S3Proxy itself ignores the header.
   */
  public volatile boolean conditional = true;

  /** Keeps objects in memory. */
  public S3Server() throws Exception {
    this("transient", new Properties());
  }

  private S3Server(String provider, Properties properties) throws Exception {
    context =
        ContextBuilder.newBuilder(provider)
            .credentials("none", "none")
            .overrides(properties)
            .build(BlobStoreContext.class);
    blobs = context.getBlobStore();
    server =
        S3Proxy.builder()
            .blobStore(blobs)
            .endpoint(URI.create("http://127.0.0.1:0"))
            .awsAuthentication(AuthenticationType.AWS_V4, ACCESS_KEY, SECRET_KEY)
            .v4MaxNonChunkedRequestSize(1L << 27)
            .build();
    server.start();
    proxy =
        new FaultyProxy(
            server.getPort(),
            request -> conditional && blobs.blobExists(request.bucket(), request.key()));
  }

  /** Serves each folder within one as a bucket. */
  public static S3Server of(Path folder) throws Exception {
    Properties properties = new Properties();
    properties.setProperty("jclouds.filesystem.basedir", folder.toString());
    return new S3Server("filesystem-nio2", properties);
  }

  /** Returns the port of the server itself, which the proxy is in front of. */
  public int port() {
    return server.getPort();
  }

  /** Returns the settings of an engine that uses it. */
  public Map<String, String> settings() {
    return Map.of(
        "s3.endpoint",
        "http://127.0.0.1:" + proxy.port(),
        "s3.region",
        "us-east-1",
        "s3.access.key",
        ACCESS_KEY,
        "s3.secret.key",
        SECRET_KEY);
  }

  public void createBucket(String bucket) {
    blobs.createContainerInLocation(null, bucket);
  }

  public void put(String bucket, String key, byte[] bytes) {
    blobs.putBlob(
        bucket, blobs.blobBuilder(key).payload(bytes).contentLength(bytes.length).build());
  }

  public byte[] get(String bucket, String key) throws IOException {
    try (InputStream bytes =
        requireNonNull(requireNonNull(blobs.getBlob(bucket, key)).getPayload()).openStream()) {
      return bytes.readAllBytes();
    }
  }

  /** Returns the keys with a prefix, in order. */
  public List<String> keys(String bucket, String prefix) {
    return blobs
        .list(
            bucket,
            ListContainerOptions.Builder.recursive().prefix(prefix).maxResults(Integer.MAX_VALUE))
        .stream()
        .map(StorageMetadata::getName)
        .toList();
  }

  /** Returns how many uploads have been neither completed nor aborted. */
  public int openUploads(String bucket) {
    return blobs.listMultipartUploads(bucket).size();
  }

  @Override
  public void close() throws IOException {
    try (context;
        proxy) {
      server.stop();
    } catch (Exception e) {
      throw new IOException(e);
    }
  }
}
