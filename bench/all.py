"""Prints every benchmark's tables. It takes hours, most of them the peers'."""

import subprocess
import sys
from pathlib import Path

SCRIPTS = ("bin_reads", "contigs", "metabcc_lr", "metamvgl", "depth", "tsne", "overview")

if __name__ == "__main__":
    failed = []
    for name in SCRIPTS:
        print(f"\n# {name}", flush=True)
        if subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")]).returncode != 0:
            failed.append(name)
    sys.exit(f"failed: {', '.join(failed)}" if failed else 0)
