# The workflow's settings, at their defaults. Put those that you change in a file of your own, and
# pass it to --configfile. Leave that file alone while jobs are queued: each reads it as it starts.
# Paths are from the folder in which Snakemake runs. On a cluster, every node must see that folder,
# the workflow, the inputs, the dataset, koga and the engine.

# Files or folders of games, as `koga import` takes them.
inputs: []
dataset: koga-data
# The program: a path, or a name on PATH.
koga: koga

# How to search: standard, fast, review, lines, or a pipeline file.
pipeline: standard
# The classification to make, and to report on.
run: default

# Jobs of `analyze`. Choose enough that each ends within the profile's `runtime`.
shards: 8
# Engines, and so cores, in each of them.
workers: 4
# Megabytes of memory for each engine. With `auto`, `koga engine` measures it where Snakemake runs.
engine_mb: auto
# Jobs of `classify`. Few are cheaper than many: 16 are enough for a month of Lichess.
classify_shards: 2
# About how many games the dataset will hold. It only sizes the requests for memory.
games: 1000000

# More flags for each stage. An item is one argument, and no shell reads it:
#   import_flags: [--rated, --speed=blitz, --sample=2%]
#   analyze_flags: [--judged, --nodes=50000, --engine=/opt/chess engines/stockfish]
#   classify_flags: [--rules=strict.toml]
#   mix_flags: [--limit=0]
# A run keeps the rules and evals that it was made with. For others, name a new `run` as well.
import_flags: []
analyze_flags: []
classify_flags: []
mix_flags: []
