package dev.weir.spark.hadoop;

import dev.weir.core.RemotePath;
import dev.weir.core.RemoteVolume;
import java.net.URI;
import java.nio.file.Path;
import java.nio.file.spi.FileSystemProvider;

/** One of Hadoop's file systems, which Hadoop shares and closes. */
final class HadoopVolume extends RemoteVolume {
  final org.apache.hadoop.fs.FileSystem files;

  HadoopVolume(org.apache.hadoop.fs.FileSystem files) {
    super(files.getUri());
    this.files = files;
  }

  static org.apache.hadoop.fs.Path toHadoop(Path path) {
    URI volume = ((HadoopVolume) path.getFileSystem()).uri();
    return new org.apache.hadoop.fs.Path(
        volume.getScheme(), volume.getAuthority(), "/" + ((RemotePath) path).key());
  }

  @Override
  public FileSystemProvider provider() {
    return HadoopProvider.ONLY;
  }
}
