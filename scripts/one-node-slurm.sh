#!/usr/bin/env bash
# Runs a command against a one-node Slurm on loopback, and stops the daemons afterwards:
#
#   scripts/one-node-slurm.sh gainer sweep seed=0,1,2 --launcher slurm launcher.cpus=1
#
# Needs Debian's slurmctld, slurmd, slurm-client, munge and iproute2, and root. The cluster has its
# own key and settings in a temporary folder. Slurm listens on every address that it finds, so all
# of it runs in a network namespace that has only loopback. The command is therefore offline:
# download its data and encoder first.
set -euo pipefail

fail() { echo "Error: $*" >&2; exit 2; }

(($#)) || fail "Name the command to run, such as: $0 sinfo"
((EUID == 0)) || fail "slurmd starts jobs as their user, which needs root. Run this with sudo."
PATH=$PATH:/usr/sbin
for tool in munged mungekey slurmctld slurmd sbatch ip unshare; do
    command -v "$tool" >/dev/null ||
        fail "There is no $tool. Install slurmctld, slurmd, slurm-client, munge and iproute2."
done

if [[ -z ${GAINER_SLURM_ISOLATED:-} ]]; then
    GAINER_SLURM_ISOLATED=1 exec unshare --net bash "$0" "$@"
fi
ip link set lo up
# With no address but 127.0.0.1, glibc resolves no name for Slurm, not even localhost.
ip address add 127.0.0.2/8 dev lo

folder=$(mktemp -d)
chmod 755 "$folder"
mkdir "$folder/state" "$folder/spool"
export SLURM_CONF=$folder/slurm.conf
daemons=()

stop() {
    if ((${#daemons[@]} == 3)); then
        timeout 10 scancel --me || true
        for _ in {1..20}; do
            [[ -z $(timeout 5 squeue --noheader) ]] && break
            sleep 1
        done
    fi
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$folder"
}
trap stop EXIT

cat >"$SLURM_CONF" <<EOF
ClusterName=gainer
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$folder/munge.socket
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
KillWait=5
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(getconf _NPROCESSORS_ONLN) RealMemory=$(awk '/MemTotal/ {print int($2 / 1024)}' /proc/meminfo)
PartitionName=main Nodes=localhost Default=YES State=UP
EOF

mungekey --create --keyfile "$folder/munge.key"
munged --foreground --key-file "$folder/munge.key" --socket "$folder/munge.socket" \
    --pid-file "$folder/munged.pid" --seed-file "$folder/munged.seed" >"$folder/munged.log" 2>&1 &
daemons+=($!)
for _ in {1..50}; do
    [[ -S $folder/munge.socket ]] || sleep 0.1
done
slurmctld -D >"$folder/slurmctld.log" 2>&1 &
daemons+=($!)
slurmd -D -N localhost >"$folder/slurmd.log" 2>&1 &
daemons+=($!)

for _ in {1..30}; do
    if [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; then
        "$@"
        exit
    fi
    sleep 1
done
tail -n 20 "$folder"/*.log >&2
fail "Slurm did not start. Its logs are above."
