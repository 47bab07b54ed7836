#!/usr/bin/env bash
# slurm.sh GRADEBOX runs the documented job array on a real one-node Slurm, and requires
# the merged report to equal that of one run. It needs root and Debian's slurmctld,
# slurmd, slurm-client, munge and iproute2.
set -euo pipefail

# Namespaces of its own keep the daemons off the network, and end them with the script.
if [[ ${1-} != --inside ]]; then
	exec timeout 240 unshare --net --pid --fork --kill-child --mount-proc "$0" --inside "$(realpath "$1")"
fi
PATH=$(dirname "$2"):$PATH
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'code=$?; ((code == 0)) || tail -n 20 "$work"/*.log; rm -rf "$work"' EXIT
chmod 755 "$work"
cd "$work"

ip link set lo up
ip address add 127.0.0.2/8 dev lo # Slurm's resolver wants an address besides 127.0.0.1
mungekey --create --keyfile munge.key
munged --foreground --force --key-file munge.key --socket "$work/munge.socket" --pid-file munge.pid --seed-file munge.seed 2>munge.log &

export SLURM_CONF=$work/slurm.conf
mkdir state spool
cat >"$SLURM_CONF" <<EOF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
NodeName=node NodeAddr=127.0.0.1 NodeHostname=$(hostname -s) CPUs=4
PartitionName=all Nodes=node Default=YES State=UP
EOF
until [[ -S munge.socket ]]; do sleep 0.1; done
slurmctld -D >slurmctld.log 2>&1 &
slurmd -D -N node >slurmd.log 2>&1 &
until [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; do sleep 0.2; done

cp "$root"/fixtures/arithmetic/*.{toml,jsonl} "$root/docs/scale/slurm.sbatch" .
sbatch --wait --array=0-3 slurm.sbatch campaign.toml 4
rm -r shards/2
sbatch --wait --array=2 slurm.sbatch campaign.toml 4
gradebox merge campaign.toml shards/* --out merged >/dev/null
gradebox run campaign.toml --out whole >/dev/null
for file in report.json results.jsonl report.md report.html junit.xml; do
	cmp "merged/$file" "whole/$file"
done
echo "slurm: four shards merge to the report of one run"
