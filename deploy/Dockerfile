# From the repository's root:
#   docker build -f deploy/Dockerfile -t lexchunk .                            the driver, and Dask workers
#   docker build -f deploy/Dockerfile -t lexchunk-dataflow --target dataflow . Dataflow workers
# The driver and the workers must have the same versions of Python, Beam and lexchunk.
ARG PYTHON=3.11
ARG BEAM=2.78.0

FROM apache/beam_python${PYTHON}_sdk:${BEAM} AS beam

FROM python:${PYTHON}-slim AS base
ARG BEAM
ARG EXTRAS=s3,gcs,azure,dask,tokens,llm,citations
# Add --build-arg LIBREOFFICE=1 to read .doc, .rtf and the other formats that need it. It adds several hundred MB.
ARG LIBREOFFICE=
RUN apt-get update \
    && apt-get install -y --no-install-recommends tesseract-ocr ${LIBREOFFICE:+libreoffice-writer} \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /src
COPY setup.py pyproject.toml README.md ./
COPY src src
COPY transforms transforms
COPY pipelines pipelines
COPY configs configs
RUN pip install --no-cache-dir "apache-beam==${BEAM}" ".[${EXTRAS}]"
WORKDIR /
# Each worker process is one core's worth.
ENV OPENBLAS_NUM_THREADS=1

FROM base AS dataflow
ARG BEAM
RUN pip install --no-cache-dir "apache-beam[gcp]==${BEAM}"
COPY --from=beam /opt/apache/beam /opt/apache/beam
ENTRYPOINT ["/opt/apache/beam/boot"]

FROM base
RUN useradd --create-home --uid 1000 lexchunk
USER 1000
ENTRYPOINT ["lexchunk"]
