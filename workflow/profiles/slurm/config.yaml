# For Snakemake 7. Add your site's account and partition to default-resources:
#   - slurm_account=NAME
#   - slurm_partition=NAME
slurm: true
jobs: 200
default-resources:
  - runtime=720
# Each rule doubles its memory request when it is run again.
retries: 2
keep-going: true
rerun-incomplete: true
latency-wait: 60
