# One image for all five services. Build it from the repository's root:
#   docker build -f deploy/Dockerfile -t tallytree .
ARG BASE=python:3.11-slim-bookworm
ARG EMBEDDING_MODEL=sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2

FROM ${BASE} AS libraries
ENV VIRTUAL_ENV=/opt/tallytree UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
RUN pip install --no-cache-dir uv && uv venv $VIRTUAL_ENV
WORKDIR /source
COPY requirements.txt ./
# The pins include what the CUDA build of torch needs. The CPU build needs none of it.
RUN grep -vE '^(cuda-|nvidia-|triton=)' requirements.txt > cpu.txt \
    && uv pip install --torch-backend=cpu --requirements cpu.txt

# The model is part of the image, so a read-only container with no way out can load it.
FROM libraries AS model
ARG EMBEDDING_MODEL
ENV HF_HOME=/opt/models HF_HUB_DISABLE_TELEMETRY=1
RUN $VIRTUAL_ENV/bin/python -c \
    "import sys, sentence_transformers as s; s.SentenceTransformer(sys.argv[1], device='cpu')" \
    "$EMBEDDING_MODEL" && chmod -R a+rX $HF_HOME

FROM libraries AS product
COPY . .
RUN uv pip install --no-deps .

FROM ${BASE}
ARG EMBEDDING_MODEL
# Pictures of pages are drawn in the gateway.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-dejavu-core fonts-wqy-microhei \
    && rm -rf /var/lib/apt/lists/*
# A new volume takes its owner from the folder that it covers.
RUN groupadd --gid 10001 tallytree \
    && useradd --uid 10001 --gid 10001 --home-dir /tmp --no-create-home tallytree \
    && install -d -o tallytree -g tallytree -m 700 /var/lib/tallytree /keys
COPY --from=model /opt/models /opt/models
COPY --from=product /opt/tallytree /opt/tallytree
COPY --chmod=755 deploy/probe.py /usr/local/bin/
ENV PATH=/opt/tallytree/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    HF_HOME=/opt/models \
    HF_HUB_OFFLINE=1 \
    TALLYTREE_EMBEDDING_MODEL=$EMBEDDING_MODEL \
    TALLYTREE_HOME=/var/lib/tallytree \
    TALLYTREE_KEYS_FILE=/keys/keys.json
# As numbers, so that Kubernetes can tell that it is not root.
USER 10001:10001
ENTRYPOINT ["tallytree"]
CMD ["--help"]
