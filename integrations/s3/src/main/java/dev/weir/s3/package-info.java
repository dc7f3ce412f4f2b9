/**
 * Amazon S3 and compatible stores. Weir finds this on the class path, and a program names nothing
 * in it.
 */
@NullMarked
package dev.weir.s3;

import org.jspecify.annotations.NullMarked;
