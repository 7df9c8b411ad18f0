"""Maps `transforms`, `pipelines` and `configs` into the one import package, `lexchunk`."""

import re
from pathlib import Path

from setuptools import setup

HERE = Path(__file__).parent
FOLDERS = {
    "lexchunk": "src/lexchunk",
    "lexchunk.transforms": "transforms",
    "lexchunk.pipelines": "pipelines",
    "lexchunk.configs": "configs",
}

EXTRAS = {
    "s3": ["s3fs>=2024.12"],
    "gcs": ["gcsfs>=2024.12"],
    "azure": ["adlfs>=2024.12"],
    "dask": ["dask[distributed]>=2024.12"],
    "dataflow": ["apache-beam[gcp]"],
    "tokens": ["tokenizers>=0.20", "huggingface_hub>=0.26"],
    "llm": ["openai>=2", "rapidfuzz>=3"],
    "citations": ["eyecite>=2.7"],
    "train": ["scipy>=1.13"],
}
EXTRAS["bench"] = [
    "chonkie",
    "langchain-text-splitters",
    "nupunkt>=0.8",
    "pysbd",
    "liteparse",
    "pdf-inspector",
    "xberg",
]
EXTRAS["bench"] += ["duckdb", "onnxruntime", *EXTRAS["tokens"], *EXTRAS["citations"], *EXTRAS["train"]]
EXTRAS["test"] = ["pytest>=8", "pytest-xdist", "duckdb", "hypothesis", "moto[server]"]
for extra in ("s3", "dask", "tokens", "llm", "citations", "train"):
    EXTRAS["test"] += EXTRAS[extra]

setup(
    name="lexchunk",
    version=re.findall(r'"(.+)"', (HERE / "src/lexchunk/version.py").read_text(encoding="utf-8"))[-1],
    description="Turns large corpora of legal documents into sentence-window chunks for retrieval",
    python_requires=">=3.11.5",  # before it, `re` matches a possessive repeat of a group wrongly
    package_dir=FOLDERS,
    packages=[
        ".".join([package, *marker.parent.relative_to(HERE / folder).parts])
        for package, folder in FOLDERS.items()
        for marker in sorted((HERE / folder).rglob("__init__.py"))
    ],
    package_data={"": ["py.typed", "*.toml", "*.npz", "*.txt", "*.tsv", "*.html", "*.css", "*.js"]},
    install_requires=[
        "apache-beam>=2.78",
        "asn1crypto>=1.5",
        "chardet>=7.7",
        "compressed-rtf>=1.0.6",
        "courts-db>=0.10.9",
        "cssselect2>=0.8",
        "fsspec>=2024.12",
        "lxml>=6",
        "markdown-it-py>=3",
        "mdit-py-plugins>=0.4.1",
        "numpy>=2",
        "olefile>=0.47",
        "pillow>=12.1.1",
        "pyarrow>=20",
        "pycld2>=0.42",
        "pypdfium2>=5.10.1",
        "python-oxmsg>=0.0.2",
        "regex>=2024.4.16",
        "reporters-db>=3.2.53",
        "snowballstemmer>=2.2",
        "striprtf>=0.0.26",
        "tinycss2>=1.4",
        "tqdm>=4.66",
        "webencodings>=0.6",
    ],
    extras_require=EXTRAS,
    entry_points={"console_scripts": ["lexchunk = lexchunk.pipelines.cli:main"]},
)
