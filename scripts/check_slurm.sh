#!/usr/bin/env bash
# Runs the Snakemake workflow on a real Slurm of one node, and compares its table with that of a
# single sweep. The daemons live in a scratch folder and listen only on loopback.
#
# It needs Debian, root and Python 3.11 or later, and installs the rest. LEXMAP names the binary.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
lexmap=$(readlink -f "${LEXMAP:-$root/target/release/lexmap}")

if ! command -v slurmctld >/dev/null; then
    apt-get -qq update
    DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends \
        slurmctld slurmd slurm-client munge
fi

scratch=$(mktemp -d)
daemons=()
finish() {
    (($? == 0)) || tail -n 20 "$scratch"/*.log
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$scratch"
}
trap finish EXIT
chmod 755 "$scratch"
cd "$scratch"

python3 -m venv venv
venv/bin/pip install --quiet "$(grep '^snakemake==' "$root/.ci/requirements.txt")" \
    snakemake-executor-plugin-slurm
export SLURM_CONF=$scratch/slurm.conf
# Snakemake's plugin clears Slurm's variables, after which its commands would ask DNS for a cluster.
for program in sbatch scancel scontrol sinfo squeue srun; do
    printf '#!/bin/sh\nSLURM_CONF=%s exec /usr/bin/%s "$@"\n' "$SLURM_CONF" "$program" >"venv/bin/$program"
    chmod +x "venv/bin/$program"
done
export PATH=$scratch/venv/bin:$PATH

host=$(hostname -s)
cat >slurm.conf <<END
ClusterName=lexmap
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$scratch/munge.socket
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MinJobAge=3600
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
NodeName=$host NodeAddr=127.0.0.1 CPUs=2 RealMemory=4000
PartitionName=main Nodes=ALL Default=YES State=UP
END
mkdir state spool

mungekey --create --keyfile munge.key
munged --foreground --key-file munge.key --socket "$scratch/munge.socket" \
    --pid-file munge.pid --seed-file munge.seed >munge.log 2>&1 &
daemons+=($!)
timeout 30 sh -c 'until test -S munge.socket; do sleep 0.2; done'
for daemon in slurmctld slurmd; do
    "$daemon" -D >"$daemon.log" 2>&1 &
    daemons+=($!)
done
timeout 60 sh -c 'until sinfo --noheader --format %t | grep -qx idle; do sleep 1; done'

# This Slurm keeps no accounts, so the state of a job comes from squeue.
sweep=$root/configs/sweep.yaml
timeout 900 snakemake --snakefile "$root/workflow/Snakefile" --executor slurm --jobs 2 \
    --slurm-no-account --slurm-status-command squeue --slurm-init-seconds-before-status-checks 5 \
    --default-resources slurm_partition=main \
    --config sweep="$sweep" out=parts shards=2 threads=1 mem_mb=1000 lexmap="$lexmap"

"$lexmap" sweep "$sweep" --out whole --quiet >/dev/null
cmp parts/sweep.csv whole/sweep.csv
completed=$(squeue --noheader --states COMPLETED | wc -l)
((completed == 3))
echo "Slurm ran $completed jobs, and their table equals that of a single sweep."
