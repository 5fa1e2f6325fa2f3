# Build from the repository's root: docker build -f deploy/Dockerfile -t opinery .
# The full image has a C compiler, for Faust, which has no wheel for Linux on Arm.
FROM python:3.13 AS build
COPY . /src
RUN python -m venv /opt/opinery \
    && /opt/opinery/bin/pip install --no-cache-dir -c /src/constraints.txt /src
# Fetched now, so that a running worker needs no network but Kafka and Redis.
RUN XDG_CACHE_HOME=/opt/opinery/cache RATTLER_CACHE_DIR=/tmp/rattler /opt/opinery/bin/python -c \
    "from opinery_streams.downloads.pipeline import ensure_spacy_pipeline as ensure; ensure('en_core_web_sm', print)"

FROM python:3.13-slim
RUN useradd --uid 10001 --create-home opinery
COPY --from=build /opt/opinery /opt/opinery
ENV PATH=/opt/opinery/bin:$PATH \
    XDG_CACHE_HOME=/opt/opinery/cache \
    OMP_NUM_THREADS=1 \
    PYTHONUNBUFFERED=1
# A number, so that Kubernetes can tell that it isn't root.
USER 10001
WORKDIR /home/opinery
ENTRYPOINT ["opinery"]
CMD ["worker"]
