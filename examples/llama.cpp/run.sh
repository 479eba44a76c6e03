#!/bin/sh
# Makes a repository whose commits change llama.cpp's version and flags, and finds the one that is slower.
# Usage: MODEL=/path/to/model.gguf run.sh NEW_FOLDER. It needs git, micromamba and laptime.
set -eu
: "${MODEL:?set MODEL to a GGUF file, such as one from make_model.py}"
mkdir "$1"
cp "$(dirname "$0")/laptime.toml" "$1"
cd "$1"
git init --quiet
echo env > .gitignore

commit() {
    echo "$1" > version
    echo "$2" > flags
    git add .
    git -c user.name=Example -c user.email=example@laptime.invalid commit --quiet --message "$3"
}
commit 8606 "-t 1" "Pin llama.cpp"
git tag good
commit 8606 "-t 1 -b 1024" "Halve the logical batch"
commit 8646 "-t 1 -b 1024" "Upgrade llama.cpp"
commit 8646 "-t 1 -b 1024 -ub 1" "Save memory with a smaller physical batch"
commit 8646 "-t 1 -b 1024 -ub 1 --poll 0" "Stop polling"
commit 9222 "-t 1 -b 1024 -ub 1 --poll 0" "Upgrade llama.cpp again"

# Both exit with 1 when something is slower.
laptime compare good HEAD || [ $? = 1 ]
laptime bisect good HEAD --only '*n_prompt=128*' || [ $? = 1 ]

micromamba create --quiet --yes --prefix ./env --channel conda-forge "llama.cpp=$(cat version)=cpu*"
env/bin/llama-batched-bench -m "$MODEL" -t 1 -c 2048 -npp 64 -ntg 32 -npl 1,2,4,8 --output-format jsonl \
    > sweep.jsonl 2> sweep.log
# With LAPTIME_SERVER and LAPTIME_TOKEN, the sweep is stored, and the project's curves page draws it.
[ -n "${LAPTIME_SERVER-}" ] || dry=--dry-run
laptime import sweep.jsonl --testbed example --param "model=$(basename "$MODEL")" ${dry-}
