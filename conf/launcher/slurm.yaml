# The resources of one run under --launcher slurm. Change any on the command line:
# gainer sweep seed=0,1,2 --launcher slurm launcher.partition=gpu launcher.gpus=1 device=cuda
partition: null   # null is the cluster's default
account: null
cpus: 2
gpus: 0
memory_gb: 8
minutes: 240
at_once: 50       # runs of one array that may run at the same time; --jobs sets it too
array_size: 1000  # more runs go into several arrays; keep it under the cluster's MaxArraySize
setup: []         # shell lines before each run, such as ['module load cuda']
executor: slurm   # or local, which starts the same jobs as processes on this machine
