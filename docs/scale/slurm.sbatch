#!/bin/sh
# sbatch --array=0-7 slurm.sbatch campaign.toml 8
#
# Grades one shard of a campaign into shards/. The number of shards is an argument,
# since SLURM_ARRAY_TASK_COUNT shrinks when only some tasks are run again.
#SBATCH --job-name=gradebox
#SBATCH --output=gradebox-%A-%a.log
#SBATCH --requeue
exec gradebox run "$1" --shard "$SLURM_ARRAY_TASK_ID/$2" --out "shards/$SLURM_ARRAY_TASK_ID" --jobs "${SLURM_CPUS_PER_TASK:-1}"
