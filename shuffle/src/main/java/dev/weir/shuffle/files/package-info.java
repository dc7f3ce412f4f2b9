/** Shuffle and spill files: checksummed LZ4 frames in a private folder of the engine's own. */
package dev.weir.shuffle.files;
