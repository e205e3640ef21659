# From the repository's root: docker build --file deployments/Dockerfile --tag memport .
ARG PYTHON_IMAGE=python:3.12-slim-bookworm

# hadolint ignore=DL3006
FROM ${PYTHON_IMAGE} AS build
# For networks with a mirror, or with a certificate authority of their own in the secret `ca`. None reaches the image.
ARG PIP_INDEX_URL
ARG PIP_DEFAULT_TIMEOUT
ARG HF_ENDPOINT
ARG HF_HUB_DISABLE_XET
ARG HF_HUB_DOWNLOAD_TIMEOUT
ARG HF_HUB_ETAG_TIMEOUT
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_PYTHON=/opt/memport/bin/python
WORKDIR /source

# The dependencies come first, so that a change to the source does not install them again.
COPY pyproject.toml .
RUN --mount=type=secret,id=ca \
    if [ -s /run/secrets/ca ]; then export PIP_CERT=/run/secrets/ca; fi \
    && python -c 'import tomllib; it = tomllib.load(open("pyproject.toml", "rb"))["project"]; \
print(*it["dependencies"], *it["optional-dependencies"]["postgres"], sep="\n")' >requirements.txt \
    && python -m venv --without-pip /opt/memport \
    && pip install --requirement requirements.txt

# Left out are packages' own tests and onnxruntime's library for C programs. doctor then downloads the model, and
# fails if it does not work.
COPY . .
# hadolint ignore=DL3013
RUN --mount=type=secret,id=ca \
    if [ -s /run/secrets/ca ]; then export PIP_CERT=/run/secrets/ca SSL_CERT_FILE=/run/secrets/ca; fi \
    && pip install --no-deps . \
    && find /opt/memport \( -name tests -o -name 'libonnxruntime.so.*' \) -prune -exec rm -r {} + \
    && MEM_PORT_MODEL_CACHE_DIR=/opt/models /opt/memport/bin/mem-port doctor \
    && cp deployments/healthcheck.py /opt \
    && chmod -R a+rX /opt/models /opt/healthcheck.py

# hadolint ignore=DL3006
FROM ${PYTHON_IMAGE}
# A new volume gets the owner of the folder that it is mounted on. Replicas mount their common one on /shared.
RUN useradd --uid 10001 --create-home memport && install -d -o memport -g memport -m 700 /data /shared
COPY --from=build /opt /opt
# The base has no bytecode for the standard library, and the daemon could not store any. This leaves what it needs.
RUN /opt/memport/bin/python -c 'import memport.entrypoints.cli.app, memport.entrypoints.web.daemon'
# Off loopback, keys are required. Nothing is written outside /data, so the root file system may be read-only.
ENV PATH=/opt/memport/bin:$PATH \
    TMPDIR=/data \
    MEM_PORT_HOST=0.0.0.0 \
    MEM_PORT_DATA_DIR=/data \
    MEM_PORT_MODEL_CACHE_DIR=/opt/models \
    MEM_PORT_LOG_FORMAT=json
USER 10001
VOLUME /data
EXPOSE 8787
HEALTHCHECK --interval=5s --timeout=10s --start-period=2m CMD ["python", "-I", "-S", "/opt/healthcheck.py"]
ENTRYPOINT ["mem-port"]
CMD ["serve"]
