# Submits each job to Slurm. Snakemake must keep running until the last has ended, as under tmux.
# Copy this folder to change it; a flag of the same name overrides a line.
executor: slurm
# The most jobs in the queue at once. They are plain jobs, so MaxArraySize does not bind, and any
# number of shards stays under MaxJobCount (10,000 by default). Keep it under your MaxSubmitJobs.
jobs: 500
# A job that fails, is cancelled or runs out of time is submitted again, and resumes.
retries: 3
keep-going: true
rerun-incomplete: true
show-failed-logs: true
# The default scheduler solves an integer program over all the waiting shards.
scheduler: greedy
# Seconds for a receipt to show on a shared file system.
latency-wait: 60
# On a cluster that keeps no accounts, so that sacct fails:
# slurm-status-command: squeue

# Runtimes are in minutes. The Snakefile asks for cores and memory.
default-resources:
  runtime: 240
  # slurm_account: chess
  # slurm_partition: batch
set-resources:
  import_games:
    runtime: 720
  analyze:
    runtime: 1440
