/**
 * Arrow vectors, streams and IPC files, in and out. {@link dev.weir.arrow.WeirArrow} is the way in.
 */
@NullMarked
package dev.weir.arrow;

import org.jspecify.annotations.NullMarked;
