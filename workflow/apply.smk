"""A job for each Parquet shard of a folder, which maps its vectors with a saved run."""

RUN = str(Path(config["run"]))
VECTORS = Path(config["vectors"])
OUT = str(Path(config.get("out", f"{VECTORS}.mapped")))
FLAGS = shlex.split(str(config.get("flags", "")))

# As lexmap does, this leaves out what Spark and Arrow keep beside their shards.
FILES = [path.relative_to(VECTORS) for path in sorted(VECTORS.rglob("*.parquet")) if path.is_file()]
FILES = [path for path in FILES if not any(part.startswith((".", "_")) for part in path.parts)]
if any((VECTORS / log).is_dir() for log in ("_delta_log", ".hoodie")):
    raise WorkflowError(f"{VECTORS} keeps deleted rows; export its current rows as plain Parquet")
if not FILES:
    raise WorkflowError(f"{VECTORS} has no .parquet file; name a folder of shards as `vectors`")

RESULTS = [f"{OUT}/{path}" for path in FILES]


rule apply:
    input:
        model=f"{RUN}/model.safetensors",
        shard=f"{VECTORS}/{{shard}}",
    output:
        f"{OUT}/{{shard,.+parquet}}",
    log:
        f"{OUT}.jobs/{{shard}}.log",
    params:
        flags=FLAGS,
    threads: THREADS
    retries: RETRIES
    resources:
        mem_mb=lambda wildcards, attempt: MEMORY * attempt,
        runtime=lambda wildcards, attempt: MINUTES * attempt,
    shell:
        "{LEXMAP:q} apply {RUN:q} {input.shard:q} {output:q} {params.flags:q}"
        " --threads {threads} > {log:q} 2>&1"
