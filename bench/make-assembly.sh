#!/usr/bin/env bash
# Simulates a community, assembles it, and writes the depth table, MetaBAT2's bins and the truth beside the contigs.
#   make-assembly.sh mixed12-megahit|small9-flye SIMULATOR GENOME_DIR DATA_DIR
set -euo pipefail
[[ $# -eq 4 ]] || { sed -n '2,3s/^# //p' "$0" >&2; exit 2; }
name=$1 simulate=$2 genomes=$3 out=$4/$1
community=$(cd "$(dirname "$0")" && pwd)/communities/${name%-*}.tsv
[[ -e $out/done ]] && exit
mkdir -p "$out"

short_reads() {
  local sample
  for sample in 1 2; do "$simulate" illumina "$community" "$genomes" "$out/s$sample" $((40 + sample)) "$sample"; done
  megahit -1 "$out/s1_1.fastq,$out/s2_1.fastq" -2 "$out/s1_2.fastq,$out/s2_2.fastq" --k-list 27,51,79 -t 1 -m 0.1 -o "$out/assembly"
  cp "$out/assembly/final.contigs.fa" "$out/contigs.fasta"
  for sample in 1 2; do
    minimap2 -t 1 -ax sr "$out/contigs.fasta" "$out/s${sample}"_[12].fastq | samtools sort -l 1 -o "$out/s$sample.bam"
  done
  jgi_summarize_bam_contig_depths --outputDepth "$out/depth.tsv" "$out"/s[12].bam
}

long_reads() {
  "$simulate" ont-r10 "$community" "$genomes" "$out/s1" 41
  flye --meta --nano-hq "$out/s1.fastq" --threads 1 --iterations 0 --out-dir "$out/assembly"
  cp "$out/assembly/assembly.fasta" "$out/contigs.fasta"
  minimap2 -t 1 -ax map-ont "$out/contigs.fasta" "$out/s1.fastq" | samtools sort -l 1 -o "$out/s1.bam"
  jgi_summarize_bam_contig_depths --percentIdentity 80 --outputDepth "$out/depth.tsv" "$out/s1.bam"
}

# A contig belongs to the species with the most matching bases; one with two equally good species is left out.
write_truth() {
  grep -v '^#' "$community" | while read -r stem species _; do
    gzip -dc "$genomes/$stem.fna.gz" | sed "s/^>/>$species|/"
  done >"$out/genomes.fasta"
  minimap2 -t 1 -k 17 -w 10 "$out/genomes.fasta" "$out/contigs.fasta" | awk -v OFS='\t' '
    { split($6, target, "|"); size[$1] = $2; matches[$1 OFS target[1]] += $10 }
    END {
      for (key in matches) {
        split(key, part, OFS)
        if (matches[key] > best[part[1]]) { best[part[1]] = matches[key]; species[part[1]] = part[2]; tied[part[1]] = 0 }
        else if (matches[key] == best[part[1]]) tied[part[1]] = 1
      }
      for (contig in species) if (!tied[contig]) print contig, species[contig], size[contig]
    }' | sort >"$out/truth.tsv"
}

case $name in
  *-megahit) short_reads ;;
  *-flye) long_reads ;;
  *) echo "unknown case: $name" >&2; exit 2 ;;
esac
write_truth
metabat2 -i "$out/contigs.fasta" -a "$out/depth.tsv" -m 1500 --seed 1 -t 1 --saveCls --noBinOut -o "$out/metabat2"
awk -v OFS='\t' '$NF != 0 { print $1, "bin." $NF }' "$out/metabat2" >"$out/metabat2.tsv"
touch "$out/done"
