"""A job for each shard of a sweep, and one that merges their cells into one table."""

SWEEP = config["sweep"]
OUT = str(Path(config.get("out", f"runs/{Path(SWEEP).stem}")))
SHARDS = int(config.get("shards", 4))

# The logs stand beside the sweep's folder, which is lexmap's own.
JOBS = f"{OUT}.jobs"
# The marks of finished shards stand among their cells, so that they are deleted with those.
MARKS = f"{OUT}/cells/.shard"
RESULTS = [f"{OUT}/sweep.csv"]


# It finds every cell up to date, so it only writes the tables.
rule merge:
    input:
        sweep=SWEEP,
        shards=[f"{MARKS}-{shard}-of-{SHARDS}.done" for shard in range(1, SHARDS + 1)],
    output:
        RESULTS,
    log:
        f"{JOBS}/merge.log",
    resources:
        mem_mb=MEMORY,
        runtime=MINUTES,
    shell:
        "{LEXMAP:q} sweep {input.sweep:q} --out {OUT:q} --threads {threads} > {log:q} 2>&1"


# Cells are not declared as outputs: Snakemake would delete those of a job that fails, and a
# second attempt resumes from them.
rule shard:
    input:
        sweep=SWEEP,
    output:
        touch(f"{MARKS}-{{shard}}-of-{SHARDS}.done"),
    log:
        f"{JOBS}/{{shard}}-of-{SHARDS}.log",
    threads: THREADS
    retries: RETRIES
    resources:
        # Schedulers mostly kill a job for its memory or its time.
        mem_mb=lambda wildcards, attempt: MEMORY * attempt,
        runtime=lambda wildcards, attempt: MINUTES * attempt,
    shell:
        "{LEXMAP:q} sweep {input.sweep:q} --out {OUT:q} --threads {threads}"
        " --shard {wildcards.shard}/{SHARDS} > {log:q} 2>&1"
