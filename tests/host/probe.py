"""A small pipeline of the probe plugin's stages."""

from driver import BUILD, magloom, write_pipeline

PLUGINS = BUILD / "tests/host/plugins"
READ = {"id": "read", "use": "probe.read", "in": {"file": "$file"}}
SHARE = {"id": "share", "use": "probe.share", "in": {"numbers": "read.numbers"}}
WRITE = {"id": "write", "use": "probe.write", "in": {"matrices": "share"}}


class Probe:
    def __init__(self, folder, steps=(READ, SHARE, WRITE), **keys):
        self.folder = folder
        self.out = folder / "out"
        self.file = folder / "numbers.txt"
        self.file.write_text("1 0\n1 1\n3 0\n3 -1\n")
        self.pipeline = write_pipeline(folder / "pipeline.json", steps, **{"inputs": {"file": {}}, **keys})

    def words(self):
        return ["run", self.pipeline, "--file", self.file, "-o", self.out]

    def run(self, *words, **options):
        return magloom(*self.words(), *words, "--plugin-dir", PLUGINS, **options)

    def mistakes(self):
        return magloom("check", self.pipeline, "--plugin-dir", PLUGINS, status=2).stderr

    def numbers(self, name="numbers"):
        return [line.split() for line in (self.out / f"tables/{name}.txt").read_text().splitlines()]
