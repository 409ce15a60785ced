/** The owners of jobs as this machine knows them, and how a root daemon acts as one. */
@NullMarked
package sluice.node.user;

import org.jspecify.annotations.NullMarked;
