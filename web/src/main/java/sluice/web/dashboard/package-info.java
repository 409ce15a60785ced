/** What the dashboard's pages show, summed up here so that no reply grows with the queue or the cluster. */
@NullMarked
package sluice.web.dashboard;

import org.jspecify.annotations.NullMarked;
