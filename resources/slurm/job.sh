#!/bin/sh
# Every job that the lab sends to Slurm. Its arguments are the command, which takes the shell's place and so its signals.
cd -- "$SLURM_SUBMIT_DIR" 2>/dev/null
exec "$@"
