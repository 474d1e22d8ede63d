# Runs the jobs on this machine. --cores N leaves some cores free.
executor: local
cores: all
retries: 1
keep-going: true
rerun-incomplete: true
show-failed-logs: true
# The default scheduler solves an integer program over all the waiting shards.
scheduler: greedy
