{% set version = "0.1.0" %}

package:
  name: magloom
  version: {{ version }}

# For Bioconda, put a release archive's url and sha256 in place of the path.
source:
  path: ../..

build:
  number: 0
  skip: true  # [not linux]
  run_exports:
    - {{ pin_subpackage("magloom", max_pin="x.x") }}

requirements:
  build:
    - {{ compiler("cxx") }}
    - cmake >=4.4
    - ninja
    - nodejs >=26
    - pkg-config
  host:
    - cli11
    - eigen
    - fmt
    - htslib >=1.16
    - isa-l
    - libboost-headers
    - libdeflate
    - libhwy
    - nlohmann_json
    - spdlog
    - tbb-devel
    - xxhash
    - zlib

test:
  commands:
    - magloom run simulate -o data
    - magloom run bin-reads --reads data/reads.fastq --truth data/reads.truth.tsv -o out

about:
  license: MIT
  license_file: LICENSE
  summary: Sorts metagenomic long reads and contigs into genomes, on a CPU and with no database
