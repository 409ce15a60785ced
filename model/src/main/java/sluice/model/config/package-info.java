/** What a cluster is made of, and the slurm.conf that says so. */
@NullMarked
package sluice.model.config;

import org.jspecify.annotations.NullMarked;
