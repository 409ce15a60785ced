// What the `sluice` script needs and a shell cannot do. It runs the client by its own name:
//   sluice-client home              prints the cluster's home
//   sluice-client prepare [machine] creates the home too; with `machine`, root's default is /var/lib/sluice
//   sluice-client probe             succeeds if a daemon answers
//   sluice-client detach PROGRAM... becomes the program, cut off from the caller's terminal, signals and descriptors
#pragma once

int launcher_run(char **arguments);
