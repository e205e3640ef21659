# From the repository's root: docker build --file deployments/Dockerfile --tag memport .
FROM python:3.12-slim-bookworm AS build
WORKDIR /source
COPY . .
# It is installed from this folder, so there is no version to pin.
# hadolint ignore=DL3013
RUN python -m venv /opt/memport && /opt/memport/bin/pip install --no-cache-dir ".[postgres]"
# doctor downloads the model, and fails if it does not work.
RUN MEM_PORT_MODEL_CACHE_DIR=/opt/models /opt/memport/bin/mem-port doctor && chmod -R a+rX /opt/models

FROM python:3.12-slim-bookworm
RUN useradd --uid 10001 --create-home memport && install -d -o memport -m 700 /data
COPY --from=build /opt /opt
# Off loopback, keys are required.
ENV PATH=/opt/memport/bin:$PATH \
    MEM_PORT_HOST=0.0.0.0 \
    MEM_PORT_DATA_DIR=/data \
    MEM_PORT_MODEL_CACHE_DIR=/opt/models \
    MEM_PORT_LOG_FORMAT=json
USER 10001
VOLUME /data
EXPOSE 8787
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import os, urllib.request as r; r.urlopen('http://127.0.0.1:%s/readyz' % os.getenv('MEM_PORT_PORT', os.getenv('PORT', '8787')))"]
ENTRYPOINT ["mem-port"]
CMD ["serve"]
