/** The formats of files, the paths that SQL may name, and the schemas that readers are given. */
package dev.weir.session.files;
